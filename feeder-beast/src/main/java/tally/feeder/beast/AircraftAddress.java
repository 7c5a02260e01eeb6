package tally.feeder.beast;

import java.util.HexFormat;

/** Reads the aircraft's address from a Mode S message or a UAT downlink. */
public final class AircraftAddress {
    public static final int NONE = -1;

    /** This bit marks a number that is no ICAO address, such as a radar's track number. */
    public static final int NOT_ICAO = 1 << 24;

    /** A radar's code, which an all-call reply adds to its parity, is below this. */
    private static final int RADAR_CODES = 80;

    private static final int POLYNOMIAL = 0xFFF409;
    private static final int UAT_FLAG = 1 << 24;
    /** A bit for each of the downlink formats 0, 4, 5, 11, 16, 17, 18, 20 and 21. */
    private static final int FORMATS_WITH_ADDRESS = 0b11_0111_0000_1000_0011_0001;

    private static final int[] CRC_TABLE = crcTable();

    private AircraftAddress() {}

    /**
     * Returns whether the address stands in the message as it is. Otherwise it is mixed with the parity, and a damaged
     * message yields a random address.
     */
    public static boolean isInTheClear(Reception heard) {
        int format = heard.downlinkFormat();
        return heard.isUat() || format == 11 || format == 17 || format == 18;
    }

    /** Returns the 24 bits of the address, with a further bit set for UAT. */
    public static int of(Reception heard) {
        return isInTheClear(heard) ? threeBytes(heard, 1) | (heard.isUat() ? UAT_FLAG : 0) : parityOverlay(heard);
    }

    /**
     * Returns the address with {@link #NOT_ICAO} where that applies, or {@link #NONE} if there is none or the parity
     * is bad.
     */
    public static int qualified(Reception heard) {
        if (!isPresent(heard)) {
            return NONE;
        }
        int lowBits = heard.at(0) & 7;
        if (heard.isUat()) {
            return threeBytes(heard, 1) | (lowBits == 0 || lowBits == 2 ? 0 : NOT_ICAO);
        }
        int overlay = parityOverlay(heard);
        return switch (heard.downlinkFormat()) {
            case 11 -> overlay < RADAR_CODES ? threeBytes(heard, 1) : NONE;
            case 17 -> overlay == 0 ? threeBytes(heard, 1) : NONE;
            case 18 ->
                overlay != 0 || lowBits == 4 || lowBits == 7
                        ? NONE
                        : threeBytes(heard, 1)
                                | (lowBits == 1 || lowBits == 5 || (isRelayed(heard) && isMarkedAsTrack(heard))
                                        ? NOT_ICAO
                                        : 0);
            default -> overlay;
        };
    }

    /** Returns six hex digits, with a {@code ~} before a number that is no ICAO address, as readsb writes it. */
    public static String text(int qualified) {
        return ((qualified & NOT_ICAO) == 0 ? "" : "~") + HexFormat.of().toHexDigits(qualified, 6);
    }

    /** Returns whether a ground station sent this on 1090 MHz for an aircraft, under either kind of address. */
    static boolean isRelayed(Reception heard) {
        int control = heard.at(0) & 7;
        return !heard.isUat() && heard.downlinkFormat() == 18 && (control == 2 || control == 3 || control == 6);
    }

    /** Each type of message has the mark at another bit of its content, counted from 1. A callsign has none. */
    private static boolean isMarkedAsTrack(Reception heard) {
        int bit = (heard.at(0) & 7) == 3
                ? 1
                : switch (heard.at(4) >> 3) {
                    case 1, 2, 3, 4 -> 0;
                    case 5, 6, 7, 8 -> 21;
                    case 19 -> 9;
                    case 28, 31 -> 56;
                    case 29 -> 51;
                    default -> 8;
                };
        return bit > 0 && (heard.at(4 + (bit - 1) / 8) >> (7 - (bit - 1) % 8) & 1) != 0;
    }

    /** Returns what a Mode S message's last three bytes hold beside its parity: an address, a radar's code, or 0. */
    public static int parityOverlay(Reception heard) {
        int end = heard.length() - 3;
        int crc = 0;
        for (int i = 0; i < end; i++) {
            crc = crc << 8 ^ CRC_TABLE[(crc >> 16 ^ heard.at(i)) & 0xFF];
        }
        return (crc ^ threeBytes(heard, end)) & 0xFFFFFF;
    }

    /** Returns whether the message has an address at all. Mode A/C, uplinks and the rarer formats have none. */
    public static boolean isPresent(Reception heard) {
        if (!heard.isWellFormed() || heard.format() == Reception.MODE_AC || heard.format() == Reception.UAT_UPLINK) {
            return false;
        }
        int format = heard.downlinkFormat();
        return heard.isUat()
                || ((FORMATS_WITH_ADDRESS >> format & 1) != 0
                        && format >= 16 == (heard.format() == Reception.MODE_S_LONG));
    }

    private static int threeBytes(Reception heard, int from) {
        return heard.at(from) << 16 | heard.at(from + 1) << 8 | heard.at(from + 2);
    }

    private static int[] crcTable() {
        int[] table = new int[256];
        for (int i = 0; i < table.length; i++) {
            table[i] = i << 16;
            for (int bit = 0; bit < 8; bit++) {
                table[i] = table[i] << 1 ^ ((table[i] & 0x800000) == 0 ? 0 : POLYNOMIAL);
            }
        }
        return table;
    }
}
