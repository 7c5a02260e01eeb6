package tally.feeder.beast;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Builds single Mode S messages, for tests that need to know exactly what an aircraft said. */
public final class Transmissions {
    private static final double KM_PER_DEGREE = 111.195;

    private long high;
    private long low;
    private int bits;

    private Transmissions() {}

    public static Reception heard(byte[] message, long counter) {
        Reception heard = new Reception();
        heard.set(
                message.length == 7 ? Reception.MODE_S_SHORT : Reception.MODE_S_LONG,
                counter,
                100,
                message,
                0,
                message.length);
        return heard;
    }

    public static Coordinates moved(Coordinates from, double kmNorth, double kmEast) {
        return new Coordinates(
                from.lat() + kmNorth / KM_PER_DEGREE,
                from.lon() + kmEast / KM_PER_DEGREE / Math.cos(Math.toRadians(from.lat())));
    }

    public static byte[] airborne(int address, Coordinates at, int odd, int feet) {
        return airborne(0x8D, address, at, odd, feet);
    }

    /** {@code firstByte} holds the downlink format and the control field. */
    public static byte[] airborne(int firstByte, int address, Coordinates at, int odd, int feet) {
        int level = (feet + 1000) / 25;
        return head(firstByte, address)
                .put(11 << 3, 8)
                .put((level >> 4) << 5 | 0x10 | (level & 0xF), 12)
                .cpr(at, odd, 17)
                .withParity(0);
    }

    public static byte[] onTheGround(int address, Coordinates at, int odd) {
        return head(0x8C, address)
                .put(7, 5)
                .put(20, 7)
                .put(1, 1)
                .put(32, 7)
                .cpr(at, odd, 19)
                .withParity(0);
    }

    public static byte[] velocity(int address, int knotsEast, int gnssAboveFeet) {
        return head(0x8D, address)
                .put(19 << 3 | 1, 8)
                .put(4, 6)
                .put(knotsEast + 1, 10)
                .put(1, 11)
                .put(1, 11)
                .put(0, 2)
                .put(gnssAboveFeet < 0 ? 1 : 0, 1)
                .put(Math.abs(gnssAboveFeet) / 25 + 1, 7)
                .withParity(0);
    }

    public static byte[] callsign(int address, String text) {
        return head(0x8D, address).put(4 << 3 | 3, 8).letters(text).withParity(0);
    }

    /** A radar's code of 0 makes it the squitter that an aircraft sends unasked. */
    public static byte[] allCall(int address, int radarCode) {
        return head(0x5D, address).withParity(radarCode);
    }

    public static byte[] altitudeReply(int address, int feet) {
        return new Transmissions().put(4, 5).put(0, 14).altitude(feet).withParity(address);
    }

    public static byte[] callsignReply(int address, String text, int feet) {
        return new Transmissions()
                .put(20, 5)
                .put(0, 14)
                .altitude(feet)
                .put(0x20, 8)
                .letters(text)
                .withParity(address);
    }

    /** {@code code} holds the 13 bits as they lie in the reply. */
    public static byte[] squawkReply(int address, int code) {
        return new Transmissions().put(5, 5).put(0, 14).put(code, 13).withParity(address);
    }

    public static byte[] flipped(byte[] message, int bit) {
        byte[] changed = message.clone();
        changed[bit / 8] ^= (byte) (0x80 >> bit % 8);
        return changed;
    }

    private static Transmissions head(int firstByte, int address) {
        return new Transmissions().put(firstByte, 8).put(address, 24);
    }

    private Transmissions put(long value, int width) {
        high = high << width | low >>> (Long.SIZE - width);
        low = low << width | (value & ((1L << width) - 1));
        bits += width;
        return this;
    }

    private Transmissions altitude(int feet) {
        int level = (feet + 1000) / 25;
        return put((level >> 5) << 7 | (level >> 4 & 1) << 5 | 0x10 | (level & 0xF), 13);
    }

    private Transmissions letters(String text) {
        (text + "        ").substring(0, 8).chars().forEach(letter -> put(letter, 6));
        return this;
    }

    private Transmissions cpr(Coordinates at, int odd, int precision) {
        double height = 360.0 / (60 - odd);
        long north = Math.round(at.lat() / height * (1 << precision));
        double cosine = Math.cos(Math.toRadians(height * north / (1 << precision)));
        int zones = (int) (2 * Math.PI / Math.acos(1 - (1 - Math.cos(Math.PI / 30)) / (cosine * cosine)));
        return put(odd, 2)
                .put(north, 17)
                .put(Math.round(at.lon() / 360 * (Math.min(59, zones) - odd) * (1 << precision)), 17);
    }

    private byte[] withParity(int overlay) {
        put(overlay, 24);
        byte[] message = Arrays.copyOfRange(
                ByteBuffer.allocate(16).putLong(high).putLong(low).array(), 16 - bits / 8, 16);
        int parity = AircraftAddress.parityOverlay(heard(message, 0));
        for (int i = 0; i < 3; i++) {
            message[message.length - 1 - i] = (byte) (parity >> 8 * i);
        }
        return message;
    }
}
