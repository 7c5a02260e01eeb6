package tally.feeder.archive.query;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.ArchiveEntry;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.ArchiveReader;
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/**
 * The batches of one lane that verify, in the order of its files. Whatever else these hold becomes a fault. Other
 * threads unpack and verify a little ahead.
 */
final class VerifiedBatches {
    /** What all lanes share. {@code bytesRead} is told the progress. */
    record Context(Selection selection, FaultList faults, Executor workers, LongConsumer bytesRead) {}

    /** A chunk that is being verified. {@code first} says whether it begins its file. */
    private record Pending(ReadingPlan.Piece piece, boolean first, CompletableFuture<List<ArchiveEntry>> entries) {}

    private final Context context;
    private final Iterator<ReadingPlan.Piece> pieces;
    private final TimeSpan times;
    private final String folderName;
    private final int ahead;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private ReadingPlan.@Nullable Piece reading;
    private @Nullable ArchiveReader reader;

    // These belong to the chunk that is being handed over.
    private ReadingPlan.@Nullable Piece piece;
    private Iterator<ArchiveEntry> entries = Collections.emptyIterator();
    private ArchiveEntry.@Nullable Info info;
    private @Nullable ArchivedBatch last;
    private boolean passedOver;

    /** {@code ahead} is how many chunks may be at work, each of up to a mebibyte. */
    VerifiedBatches(Context context, String folderName, List<ReadingPlan.Piece> lane, TimeSpan times, int ahead) {
        this.context = context;
        this.folderName = ArchiveFormat.isFeederFolder(folderName) ? folderName : "";
        this.times = times;
        this.ahead = ahead;
        pieces = lane.iterator();
    }

    /**
     * Returns the next batch, or null at the end. A batch is given its receipt during the call after the one that
     * returned it.
     */
    @Nullable
    ArchivedBatch next() {
        while (entries.hasNext() || nextChunk()) {
            ArchiveEntry entry = entries.next();
            Path file = requireNonNull(piece).file();
            boolean followsUnread = passedOver;
            if (entry instanceof ArchiveEntry.Batch read) {
                passedOver = false;
                if (read.batch() instanceof VerifiedBatch batch && isExpected(batch, file, entry.offset())) {
                    last = new ArchivedBatch(batch, info, file, entry.offset(), followsUnread, last);
                    return last;
                }
            } else if (entry instanceof ArchiveEntry.PassedOver) {
                passedOver = true;
            } else if (entry instanceof ArchiveEntry.Info read) {
                info = read;
            } else if (piece.holds(entry.offset())) {
                takeOther(entry, file);
            }
        }
        return null;
    }

    private void takeOther(ArchiveEntry entry, Path file) {
        if (entry instanceof ArchiveEntry.Arrival read) {
            if (last != null && last.isNamedBy(read.receipt()) && !last.take(read)) {
                context.faults().add(file, entry.offset(), "a receipt for another batch than the one that is there");
            }
        } else if (entry instanceof ArchiveEntry.Damage damage) {
            context.faults().add(file, entry.offset(), damage.problem());
        } else {
            context.faults().addTornTail(file, entry.offset());
        }
    }

    /** A batch under a wrong key is a fault only within the selected time. */
    private boolean isExpected(VerifiedBatch batch, Path file, long offset) {
        Selection selection = context.selection();
        PublicKey key = batch.key();
        String problem;
        if (!folderName.isEmpty() && !folderName.equals(key.toHex())) {
            problem = "a batch under another key than its folder's: ";
        } else if (selection.hasFeeder(key)
                && selection.onlyNamed()
                && !selection.names().containsKey(key)) {
            problem = "a batch under a key that is not accepted: ";
        } else {
            return selection.hasFeeder(key);
        }
        if (selection.hasTime(batch.wallMillis())) {
            context.faults().add(file, offset, problem + key);
        }
        return false;
    }

    private boolean nextChunk() {
        while (!entries.hasNext()) {
            while (pending.size() < ahead && (reader != null || pieces.hasNext())) {
                readChunk();
            }
            Pending next = pending.poll();
            if (next == null) {
                return false;
            }
            piece = next.piece();
            info = next.first() ? null : info;
            entries = next.entries().join().iterator();
        }
        return true;
    }

    private void readChunk() {
        boolean first = reader == null;
        long position = reader == null ? 0 : reader.position();
        ReadingPlan.Piece from = first ? pieces.next() : requireNonNull(reading);
        reading = from;
        try {
            reader =
                    reader != null ? reader : ArchiveReader.open(from.file(), from.distrusted() ? TimeSpan.ALL : times);
            ArchiveReader.Chunk chunk = position < from.toOffset() ? reader.next() : null;
            context.bytesRead().accept(from.holds(position) ? reader.position() - position : 0);
            if (chunk != null) {
                pending.add(new Pending(
                        from, first, CompletableFuture.supplyAsync(() -> verify(chunk, from), context.workers())));
                return;
            }
        } catch (IOException e) {
            context.faults().addUnreadable(from.file(), position, e);
        }
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    /** Checks the signatures of the batches that are wanted. Those of another piece of the file stay unverified. */
    private List<ArchiveEntry> verify(ArchiveReader.Chunk chunk, ReadingPlan.Piece from) {
        List<ArchiveEntry> checked = new ArrayList<>();
        for (ArchiveEntry entry : chunk.entries()) {
            if (entry instanceof ArchiveEntry.Batch read
                    && !times.contains(read.batch().wallMillis())) {
                checked.add(new ArchiveEntry.PassedOver(entry.offset()));
            } else if (entry instanceof ArchiveEntry.Batch read && from.holds(entry.offset())) {
                checked.add(verify(read));
            } else {
                checked.add(entry);
            }
        }
        return checked;
    }

    private static ArchiveEntry verify(ArchiveEntry.Batch read) {
        try {
            VerifiedBatch batch = new VerifiedBatch(read.batch());
            // The hash is remembered, so the thread that checks the chain need not work it out.
            batch.hash();
            return new ArchiveEntry.Batch(read.offset(), batch);
        } catch (ProtocolException e) {
            return new ArchiveEntry.Damage(read.offset(), String.valueOf(e.getMessage()));
        }
    }
}
