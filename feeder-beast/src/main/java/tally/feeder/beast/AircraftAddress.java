package tally.feeder.beast;

/** Whose a Mode S message or a UAT downlink is. */
public final class AircraftAddress {
    private static final int POLYNOMIAL = 0xFFF409;
    private static final int UAT_FLAG = 1 << 24;
    /** A bit for each of the downlink formats 0, 4, 5, 11, 16, 17, 18, 20 and 21. */
    private static final int FORMATS_WITH_ADDRESS = 0b11_0111_0000_1000_0011_0001;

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

    /** Whether it has one at all: Mode A/C, uplinks and the rarer formats do not. */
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
