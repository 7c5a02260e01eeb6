package tally.feeder.beast;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamPropertiesTest {
    private static final byte[] TELLING = "\u001a\u001a\u001a123\n\r*;@-+0a".getBytes(ISO_8859_1);

    static IntStream seeds() {
        return IntStream.range(0, 300);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void anySplitOfAnyFramesDecodesToThoseFrames(int seed) {
        Random random = new Random(seed);
        ByteBuffer stream = ByteBuffer.allocate(10_000);
        List<String> sent = frames(random, stream);

        Transcript got = Transcript.of(
                Arrays.copyOf(stream.array(), stream.position()), true, () -> 1 + random.nextInt(1 + seed));

        assertEquals(sent, got.receptions);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damagedStreamsDecodeTheSameWhereverTheyAreCut(int seed) {
        Random random = new Random(seed);
        ByteBuffer stream = ByteBuffer.allocate(20_000);
        frames(random, stream);
        stream.put(("\n<0000000000FFC81234;\r\n-" + "0a".repeat(34) + ";t=1.5;rssi=-3;\n")
                .repeat(20)
                .getBytes(US_ASCII));
        frames(random, stream);
        byte[] bytes = Arrays.copyOf(stream.array(), stream.position());
        for (int i = random.nextInt(400); i > 0; i--) {
            bytes[8 + random.nextInt(bytes.length - 8)] =
                    random.nextBoolean() ? TELLING[random.nextInt(TELLING.length)] : (byte) random.nextInt();
        }

        assertEquals(Transcript.of(bytes).all, Transcript.of(bytes, true, () -> 1 + random.nextInt(40)).all);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aHundredMegabytesOfNoiseYieldNoReceptionAndAllocateNothing(boolean fromStart) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        StreamDecoder decoder = new StreamDecoder(new Sceptic(), fromStart);
        SplittableRandom random = new SplittableRandom(1);
        byte[] noise = new byte[1_000_000];
        long before = 0;
        for (int megabytes = 0; megabytes <= 100; megabytes++) {
            before = megabytes == 1 ? threads.getCurrentThreadAllocatedBytes() : before;
            random.nextBytes(noise);
            decoder.decode(noise, 0, noise.length);
        }

        long allocated = threads.getCurrentThreadAllocatedBytes() - before;
        assertTrue(allocated < 10_000, allocated + " bytes");
    }

    /** The exception is found by another means than the decoder's: a pattern over the damaged bytes. */
    @ParameterizedTest
    @MethodSource("seeds")
    void noAddedOrLostRunYieldsAReceptionThatWasNotSentUnlessItKeepsAFramesLength(int seed) {
        Random random = new Random(seed);
        ByteBuffer stream = ByteBuffer.allocate(10_000);
        List<String> sent = frames(random, stream);
        String whole = new String(stream.array(), 0, stream.position(), ISO_8859_1);
        for (int round = 0; round < 100; round++) {
            int at = random.nextInt(whole.length());
            byte[] added = new byte[round % 2 == 0 ? 0 : 1 + random.nextInt(round % 4 == 1 ? 1 : 40)];
            random.nextBytes(added);
            int lost =
                    added.length > 0 ? 0 : Math.min(whole.length() - at, 1 + random.nextInt(round % 4 == 0 ? 1 : 100));
            String damaged = whole.substring(0, at) + new String(added, ISO_8859_1) + whole.substring(at + lost);

            List<String> invented = new ArrayList<>(
                    Transcript.of(damaged.getBytes(ISO_8859_1), true, () -> 1 + random.nextInt(50)).receptions);
            invented.removeAll(sent);

            assertTrue(
                    invented.isEmpty() || invented.size() <= exactSplices(damaged, whole),
                    "round " + round + ": " + invented);
        }
    }

    private static long exactSplices(String damaged, String whole) {
        String frame =
                "\\x1a(?=(1B{9}|2B{14}|3B{21})(?:\\x1a[^\\x1a]|\\x1a?\\z))".replace("B", "(?:[^\\x1a]|\\x1a\\x1a)");
        List<String> real = Pattern.compile("\\x1a\\x1a|" + frame)
                .matcher(whole)
                .results()
                .map(match -> match.group(1))
                .toList();
        return Pattern.compile(frame)
                .matcher(damaged)
                .results()
                .filter(match -> !real.contains(match.group(1)))
                .count();
    }

    private static List<String> frames(Random random, ByteBuffer into) {
        List<String> sent = new ArrayList<>();
        Reception heard = new Reception();
        for (int left = 1 + random.nextInt(100); left > 0; left--) {
            byte[] body = new byte[22];
            for (int i = 0; i < body.length; i++) {
                body[i] = random.nextBoolean() ? TELLING[random.nextInt(TELLING.length)] : (byte) random.nextInt();
            }
            int length = new int[] {2, 7, 14}[random.nextInt(3)];
            heard.set(
                    Reception.modeFormat(length),
                    ByteBuffer.wrap(body).getLong() >>> 16,
                    body[7] & 0xFF,
                    body,
                    8,
                    length);
            BeastEncoder.reception(heard, into);
            sent.add(Transcript.describe(heard));
        }
        return sent;
    }

    private static final class Sceptic implements StreamListener {
        @Override
        public void reception(Reception heard, StreamFormat format) {
            fail("noise became " + Transcript.describe(heard));
        }

        @Override
        public void receiverId(long id) {
            fail("noise became a receiver id");
        }

        @Override
        public void counterStatus(CounterStatus time) {
            fail("noise became a status");
        }

        @Override
        public void leftOut(LeftOut why) {}
    }
}
