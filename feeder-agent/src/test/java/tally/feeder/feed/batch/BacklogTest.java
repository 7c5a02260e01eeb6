package tally.feeder.feed.batch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.sim.Surroundings;

class BacklogTest {
    /** Against a plain list: large batches hit the byte limit, and slow ones the age limit. */
    @ParameterizedTest
    @CsvSource({"65516, 10", "65516, 2000", "200, 10", "20000, 300"})
    void whatIsKeptIsTheNewestAndReadsBackWhole(int longest, int slowestMillis) {
        Random random = new Random(longest);
        Backlog backlog = new Backlog(Surroundings.healthy().host(), Long.MAX_VALUE);
        List<byte[]> all = new ArrayList<>();
        List<Long> times = new ArrayList<>();
        long now = 0;
        for (int i = 0; i < 1500; i++) {
            all.add(new byte[1 + random.nextInt(longest)]);
            random.nextBytes(all.get(i));
            now += random.nextInt(slowestMillis);
            times.add(now);
            backlog.expire(now);
            backlog.append(ByteBuffer.wrap(all.get(i)), 3, now);

            int oldest = (int) backlog.oldest();
            long bytes = all.subList(oldest, i + 1).stream()
                    .mapToLong(batch -> batch.length)
                    .sum();
            assertTrue(bytes <= 4 << 20);
            assertTrue(now - times.get(oldest) < 30_000);
            boolean hadToGo = oldest == 0
                    || now - times.get(oldest - 1) >= 30_000
                    || bytes + all.get(oldest - 1).length > 4 << 20;
            assertTrue(hadToGo, "batch " + (oldest - 1) + " was dropped early");
            assertEquals(3L * oldest, backlog.receptionsBefore(oldest));
            for (int sequence : new int[] {oldest, i}) {
                ByteBuffer copy = ByteBuffer.allocate(backlog.length(sequence));
                backlog.copy(sequence, copy);
                assertArrayEquals(all.get(sequence), copy.array());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {165, 65_516})
    void thirtyTwoMebibytesAreKeptOnRequestAndGoBackToTheKernel(int length) throws IOException {
        try (LinuxHost host = LinuxHost.withoutLog()) {
            Backlog backlog = new Backlog(host, Long.MAX_VALUE);
            ByteBuffer batch = ByteBuffer.allocate(length);
            backlog.retain(keepingFrom(0));
            for (long sequence = 0; sequence < (40 << 20) / length; sequence++) {
                backlog.append(batch.clear().putLong(length - 8, sequence), 1, sequence * 1000);
            }
            assertEquals((32 << 20) / length, backlog.next() - backlog.oldest());
            backlog.copy(backlog.oldest(), batch.clear());
            assertEquals(backlog.oldest(), batch.getLong(length - 8));

            long before = residentKibibytes();
            backlog.retain(keepingFrom(Long.MAX_VALUE));
            backlog.expire(backlog.next() * 1000);
            assertTrue(before - residentKibibytes() > 24 << 10);
        }
    }

    private static long residentKibibytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssAnon"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    @Test
    void thirtySecondsAtTheDefaultCeilingFit() {
        Backlog backlog = new Backlog(Surroundings.healthy().host(), Long.MAX_VALUE);
        for (int half = 0; half < 200; half++) {
            backlog.expire(half * 500L);
            backlog.append(ByteBuffer.allocate(64_165), 1, half * 500L);
        }

        assertEquals(60, backlog.next() - backlog.oldest());
    }

    private static Feedback keepingFrom(long sequence) {
        Feedback feedback = new Feedback();
        feedback.keepFrom = sequence;
        return feedback;
    }
}
