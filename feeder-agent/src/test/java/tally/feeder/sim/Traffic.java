package tally.feeder.sim;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static tally.feeder.runtime.Millis.MINUTE;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Random;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.beast.UatLine;

/** A made-up sky of 150 aircraft with correct parity, in any of the stream formats. Counters state the time. */
public final class Traffic {
    /** The forms in which it can be sent. */
    public enum Form {
        BEAST,
        AVR,
        /** dump978's lines: one in five is an uplink. */
        UAT,
        NOISE
    }

    private final Form form;
    private final Random random;
    private final int[] aircraft;
    private final Reception heard = new Reception();
    private final byte[] data = new byte[432];
    private long heartbeatAt;
    private long lastCounter;

    public Traffic(Form form, long seed) {
        this.form = form;
        random = new Random(seed);
        aircraft = random.ints(150, 1, 1 << 24).toArray();
    }

    /** When a reception was made, on the clock that {@link #write} was given. */
    public static long millisOf(Reception heard) {
        return heard.counter() / (heard.isUat() ? 1000 : 12_000) - 1;
    }

    public void write(int count, long nowMillis, ByteBuffer out) {
        if (count == 0 && form == Form.BEAST && nowMillis >= heartbeatAt) {
            heartbeatAt = nowMillis + MINUTE;
            BeastEncoder.heartbeat(out);
        }
        for (int i = 0; i < count; i++) {
            if (form == Form.UAT) {
                random.nextBytes(data);
                boolean uplink = random.nextInt(5) == 0;
                heard.set((byte) (uplink ? 'U' : 'D'), (nowMillis + 1) * 1000, 100, data, 0, uplink ? 432 : 34);
                out.put(UatLine.write(heard, nowMillis).getBytes(US_ASCII));
            } else if (form == Form.NOISE) {
                out.putLong(random.nextLong()).putLong(random.nextLong()).putInt(random.nextInt());
            } else {
                // Two writes in one millisecond must not repeat a reception, which would be withheld as a loop.
                lastCounter = Math.max(lastCounter + 1, (nowMillis + 1) * 12_000);
                modeS(lastCounter, out);
            }
        }
    }

    /** Valid until the next call. */
    public Reception modeS(long counter) {
        boolean extended = random.nextInt(5) < 3;
        int length = extended ? 14 : 7;
        ByteBuffer message = ByteBuffer.wrap(data)
                .putInt(aircraft[random.nextInt(aircraft.length)] | (extended ? 0x8d : 0x5d) << 24);
        message.putLong(random.nextLong()).put(4, (byte) (random.nextBoolean() ? 0x58 : 0x99));
        message.putInt(length - 3, parity(length - 3) << 8);
        heard.set((byte) (extended ? '3' : '2'), counter, 1 + random.nextInt(255), data, 0, length);
        return heard;
    }

    private void modeS(long counter, ByteBuffer out) {
        int length = modeS(counter).length();
        if (form == Form.BEAST) {
            BeastEncoder.reception(heard, out);
        } else {
            String head = HexFormat.of().toHexDigits(counter << 8 | heard.signal(), 14);
            out.put(("<" + head + HexFormat.of().formatHex(data, 0, length) + ";\n").getBytes(US_ASCII));
        }
    }

    private int parity(int length) {
        int remainder = 0;
        for (int i = 0; i < length; i++) {
            remainder ^= (data[i] & 0xFF) << 16;
            for (int bit = 0; bit < 8; bit++) {
                remainder = remainder << 1 ^ ((remainder & 0x800000) == 0 ? 0 : 0x1FFF409);
            }
        }
        return remainder;
    }
}
