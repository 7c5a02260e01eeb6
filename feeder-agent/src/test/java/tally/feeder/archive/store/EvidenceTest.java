package tally.feeder.archive.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tally.feeder.archive.Batches;
import tally.feeder.archive.query.ReceptionTable;
import tally.feeder.archive.query.Selection;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.beast.Reception;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;

/**
 * Compares what verify says with what really happened, over random outages, restarts, stalls, steps of the clock and
 * selections. The shipped writer and packer keep the archive.
 */
class EvidenceTest {
    private static final long NOON = 1_798_804_800_000L;
    private final Identity feeder = new Identity(new byte[32]);

    /** These are the seconds, by the feeder's clock, that an unbroken chain passed through. */
    private final Set<Long> vouched = new HashSet<>();

    /** This is the time by the feeder's clock of each reception that was archived, by its number. */
    private final Map<Integer, Long> heardAt = new HashMap<>();

    private final List<Long> late = new ArrayList<>();

    private Random random;
    private ArchiveWriter writer;
    private BatchWriter chain;
    private long now = NOON;
    private long clockError;
    private long lastStated = Long.MIN_VALUE;
    private long lost;
    private boolean steppedBack;

    @TempDir
    private Path folder;

    private Reception hear() {
        int number = heardAt.size();
        heardAt.put(number, now + clockError);
        return Batches.heard(
                '3',
                (now - NOON + SECOND) * 12_000,
                9,
                ByteBuffer.allocate(14).putInt(10, number).array());
    }

    private void archive(List<Reception> heard) {
        long stated = now + clockError;
        VerifiedBatch batch = Batches.seal(chain, stated, heard);
        if (batch.sequence() % 50 == 0 || lastStated == Long.MIN_VALUE) {
            writer.run(
                    new ArchiveTask.AddInfo(
                            feeder.publicKey(),
                            new ReceiverInfo(feeder.publicKey(), stated, null, 1, "test", List.of()).sign(feeder)),
                    0);
        }
        writer.run(new ArchiveTask.AddBatch(batch, now), 0);
        LongStream.range(lastStated == Long.MIN_VALUE ? stated / SECOND : lastStated / SECOND, stated / SECOND)
                .forEach(vouched::add);
        lastStated = stated;
        if (clockError != 0) {
            late.add(stated);
        }
    }

    private void feed(int seconds) {
        for (int i = 0; i < seconds; i++) {
            now += SECOND;
            archive(List.of(hear()));
        }
    }

    private void mishap() {
        int seconds = random.nextInt(10, 1500);
        switch (random.nextInt(5)) {
            case 0 -> {
                IntStream.range(0, seconds).forEach(i -> chain.seal(0, 0, 1));
                lost += seconds;
                now += seconds * SECOND;
                lastStated = Long.MIN_VALUE;
            }
            case 1 -> {
                chain = new BatchWriter(feeder, random.nextLong());
                now += seconds * SECOND;
                lastStated = Long.MIN_VALUE;
            }
            case 2 -> {
                long before = clockError;
                clockError = clockError == 0 ? (seconds + 200) * SECOND * (random.nextBoolean() ? 1 : -1) : 0;
                steppedBack |= clockError < before;
                lastStated = Long.MIN_VALUE;
            }
            case 3 -> now += seconds * SECOND;
            default -> {
                // The source stalls for a minute, and then delivers all of it at once.
                List<Reception> held = new ArrayList<>();
                for (int i = 0; i < 60; i++) {
                    now += SECOND;
                    held.add(hear());
                }
                IntStream.range(0, 3).forEach(part -> archive(held.subList(20 * part, 20 * part + 20)));
            }
        }
    }

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void gapsAndTimesAreThoseThatReallyHappened(int seed) throws IOException {
        random = new Random(seed * 7919L);
        writer = new ArchiveWriter(Batches.SINK, folder, 0, path -> 1);
        chain = new BatchWriter(feeder, 1);
        for (int round = 0; round < 9; round++) {
            feed(random.nextInt(5, 100));
            mishap();
        }
        feed(5);
        writer.close();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                assertTrue(random.nextBoolean() || Packer.pack(file));
            }
        }
        assertEquals(lost, Verifier.verify(folder).feeders().get(0).missingBatches());
        for (int round = 0; round < 8; round++) {
            long from = random.nextLong((NOON - 10 * MINUTE) / SECOND, (now + 5 * MINUTE) / SECOND) * SECOND;
            check(from, from + random.nextInt(5, round == 0 ? 9000 : 900) * SECOND);
        }
    }

    private void check(long from, long to) throws IOException {
        Selection selection = new Selection(Map.of(), false, from, to, Set.of(), Set.of());
        ByteArrayOutputStream table = new ByteArrayOutputStream();
        VerifyReport report =
                new Verifier(List.of(folder), selection, percent -> {}).run(ReceptionTable.of(table, selection));
        VerifyReport.Feeder found = report.feeders().get(0);
        assertEquals(List.of(), report.faults());
        assertEquals(0, found.unreceiptedBatches());
        assertTrue(found.missingBatches() <= lost);
        for (long second = from + SECOND; second < to; second += SECOND) {
            long middle = second + 500;
            boolean inGap = found.gaps().stream().anyMatch(gap -> gap.fromMs() < middle && middle < gap.toMs());
            // Where the same time was passed twice, the ends of an empty sky may lie beyond the batches that a
            // selection reads.
            assertTrue(
                    inGap != vouched.contains(second / SECOND) || (inGap && steppedBack),
                    "second " + (second - NOON) / SECOND + " in " + found.gaps());
        }
        for (long stated : late) {
            assertTrue(stated < from
                    || stated >= to
                    || found.late().stream().anyMatch(span -> span.fromMs() <= stated && stated <= span.toMs()));
        }
        assertTrue(found.late().stream().allMatch(span -> late.contains(span.fromMs()) && late.contains(span.toMs())));
        List<String[]> rows = table.toString(UTF_8)
                .lines()
                .skip(1)
                .map(row -> row.split(",", -1))
                .toList();
        assertEquals(
                heardAt.values().stream()
                        .filter(millis -> from <= millis && millis < to)
                        .sorted()
                        .toList(),
                rows.stream().map(row -> Instant.parse(row[0]).toEpochMilli()).toList());
        rows.forEach(row -> assertEquals(
                heardAt.get(HexFormat.fromHexDigits(row[4].substring(20))),
                Instant.parse(row[0]).toEpochMilli()));
    }
}
