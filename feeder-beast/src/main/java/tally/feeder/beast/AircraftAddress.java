package tally.feeder.beast;

/** Whose a Mode S message or a UAT downlink is. */
public final class AircraftAddress {
    private static final int POLYNOMIAL = 0xFFF409;
    private static final int UAT_FLAG = 1 << 24;
    private static final int[] CRC_TABLE = crcTable();

    private AircraftAddress() {}

    /** Otherwise it is mixed with the parity, and a damaged message yields a random one. */
    public static boolean isInTheClear(Reception heard) {
        int format = heard.downlinkFormat();
        return heard.isUat() || format == 11 || format == 17 || format == 18;
    }

    /** 24 bits, and one more for UAT. */
    public static int of(Reception heard) {
        return isInTheClear(heard) ? threeBytes(heard, 1) | (heard.isUat() ? UAT_FLAG : 0) : parityOverlay(heard);
    }

    /** What a Mode S message's last three bytes hold beside its parity: an address, a radar's code, or 0. */
    public static int parityOverlay(Reception heard) {
        int end = heard.length() - 3;
        int crc = 0;
        for (int i = 0; i < end; i++) {
            crc = crc << 8 ^ CRC_TABLE[(crc >> 16 ^ heard.at(i)) & 0xFF];
        }
        return (crc ^ threeBytes(heard, end)) & 0xFFFFFF;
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
