package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.ArchiveReader;
import tally.feeder.archive.format.TimeSpan;

/**
 * Decides which parts of one folder's files are read, and in which order. Only the times that the files state decide,
 * because a sink without a clock begins each boot at the same date. These times are not verified, but whatever a false
 * one hides shows as a gap.
 */
final class ReadingPlan {
    /** This many chains that state the same time are still put in order. */
    private static final int MAX_LANES = 8;

    private static final int MAX_PIECES_OF_FILE = 64;

    /** A smaller step back in time is put right while the batches wait in {@link DatedBatches}. */
    private static final long MAX_STEP_BACK_MILLIS = MINUTE;

    /** A stretch of a file whose times run forwards.
     *
     * @param distrusted whether the file's name puts it in the selection although its head does not */
    record Piece(Path file, long fromOffset, long toOffset, TimeSpan times, boolean distrusted) {
        boolean holds(long offset) {
            return fromOffset <= offset && offset < toOffset;
        }
    }

    private final TimeSpan wanted;
    private final List<Piece> pieces = new ArrayList<>();

    // These are the nearest times outside the wanted ones that any batch states.
    private long before = Long.MIN_VALUE;
    private long after = Long.MAX_VALUE;

    ReadingPlan(TimeSpan wanted) {
        this.wanted = wanted;
    }

    void add(Path file) throws IOException {
        TimeSpan stated = ArchiveReader.timesOf(file);
        boolean elsewhere = stated.earliest() != Long.MIN_VALUE && !wanted.isAll() && !stated.overlaps(wanted);
        long begun = ArchiveFormat.begunMillis(file);
        pieces.add(new Piece(
                file,
                0,
                Long.MAX_VALUE,
                elsewhere ? stated : TimeSpan.NONE,
                elsewhere && wanted.overlaps(new TimeSpan(begun, begun + HOUR))));
        if (elsewhere) {
            noteNearest(stated);
            return;
        }
        int first = pieces.size();
        try (ArchiveReader reader = ArchiveReader.open(file, TimeSpan.ALL)) {
            reader.forEachTime((offset, times) -> {
                if (!times.equals(TimeSpan.NONE)) {
                    noteNearest(times);
                    extend(offset, times, pieces.size() - first < MAX_PIECES_OF_FILE);
                }
            });
        }
    }

    /**
     * Returns the wanted times, widened to the nearest batch on each side. A gap that crosses an edge can be seen only
     * with those.
     */
    TimeSpan times() {
        return new TimeSpan(before, after);
    }

    /**
     * Returns lists of pieces that each run forwards in time. There are several only if two chains, or two copies,
     * state the same time.
     */
    List<List<Piece>> lanes() {
        List<List<Piece>> lanes = new ArrayList<>();
        pieces.removeIf(piece -> !piece.distrusted()
                && !piece.times().equals(TimeSpan.NONE)
                && !piece.times().overlaps(times()));
        pieces.sort(Comparator.comparingLong((Piece piece) -> piece.times().earliest())
                .thenComparing(Piece::file));
        for (Piece piece : pieces) {
            List<Piece> lane = lanes.stream()
                    .min(Comparator.comparingLong(ReadingPlan::endOf))
                    .orElse(null);
            lane = lanes.stream()
                    .filter(each -> follows(piece.times(), endOf(each)))
                    .findFirst()
                    .orElse(lanes.size() < MAX_LANES ? null : lane);
            if (lane == null) {
                lane = new ArrayList<>();
                lanes.add(lane);
            }
            lane.add(piece);
        }
        return lanes;
    }

    private void extend(long offset, TimeSpan times, boolean maySplit) {
        Piece last = pieces.remove(pieces.size() - 1);
        long end = last.times().latest();
        if (maySplit
                && !last.times().equals(TimeSpan.NONE)
                && (!follows(times, end) || (double) times.earliest() - (double) end > HOUR)) {
            pieces.add(new Piece(last.file(), last.fromOffset(), offset, last.times(), false));
            pieces.add(new Piece(last.file(), offset, Long.MAX_VALUE, times, false));
        } else {
            pieces.add(new Piece(
                    last.file(),
                    last.fromOffset(),
                    Long.MAX_VALUE,
                    last.times().with(times.earliest()).with(times.latest()),
                    false));
        }
    }

    private void noteNearest(TimeSpan times) {
        for (long millis : new long[] {times.earliest(), times.latest()}) {
            before = millis < wanted.earliest() ? Math.max(before, millis) : before;
            after = millis > wanted.latest() ? Math.min(after, millis) : after;
        }
    }

    private static boolean follows(TimeSpan times, long endMillis) {
        return (double) endMillis - (double) times.earliest() <= MAX_STEP_BACK_MILLIS;
    }

    private static long endOf(List<Piece> lane) {
        return lane.get(lane.size() - 1).times().latest();
    }
}
