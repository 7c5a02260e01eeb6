package tally.feeder.batch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BacklogTest {
    /** Against a plain list: large batches hit the byte limit, small ones the count limit, slow ones the age limit. */
    @ParameterizedTest
    @CsvSource({"65516, 10", "65516, 2000", "200, 10", "20000, 300"})
    void whatIsKeptIsTheNewestAndReadsBackWhole(int longest, int slowestMillis) {
        Random random = new Random(longest);
        Backlog backlog = new Backlog();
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
            assertTrue(bytes <= 4 << 20 && now - times.get(oldest) < 30_000);
            boolean hadToGo = oldest == 0
                    || now - times.get(oldest - 1) >= 30_000
                    || i + 1 - oldest == 255
                    || bytes + all.get(oldest - 1).length > (4 << 20) - (16 << 10);
            assertTrue(hadToGo, "batch " + (oldest - 1) + " was dropped early");
            assertEquals(3L * oldest, backlog.receptionsBefore(oldest));
            for (int sequence : new int[] {oldest, i}) {
                ByteBuffer copy = ByteBuffer.allocate(backlog.length(sequence));
                backlog.copy(sequence, copy);
                assertArrayEquals(all.get(sequence), copy.array());
            }
        }
    }

    @Test
    void thirtySecondsAtTheDefaultCeilingFit() {
        Backlog backlog = new Backlog();
        for (int half = 0; half < 200; half++) {
            backlog.expire(half * 500L);
            backlog.append(ByteBuffer.allocate(64_165), 1, half * 500L);
        }

        assertEquals(60, backlog.next() - backlog.oldest());
    }
}
