package tally.feeder.beast;

/** Reads what one message states, without asking whether it is true. The message must have an address. */
public final class MessageFields {
    private static final String MODE_S_LETTERS = "?ABCDEFGHIJKLMNOPQRSTUVWXYZ????? ????????????-??0123456789??????";

    /**
     * These are the places of the bits in a Gillham code, highest first: for the count of 500 ft, and then of 100 ft.
     */
    private static final int[] FIVE_HUNDREDS = {2, 0, 11, 9, 7, 5, 3, 1};

    private static final int[] HUNDREDS = {12, 10, 8};

    /** These are the places of a squawk's bits: three for each digit, the lowest first. */
    private static final int[] SQUAWK_BITS = {11, 9, 7, 5, 3, 1, 12, 10, 8, 4, 2, 0};

    /** A squitter with this type and subtype carries the squawk. */
    private static final int EMERGENCY_STATUS = 28 << 3 | 1;

    public static final int NO_ALTITUDE = Integer.MIN_VALUE;

    private MessageFields() {}

    /** Returns the pressure altitude, or {@link #NO_ALTITUDE}. */
    public static int altitudeFeet(Reception heard) {
        if (heard.isUat()) {
            return UatFields.heightFeet(heard, false);
        } else if (heard.downlinkFormat() % 4 == 0) {
            return ofAltitudeCode((heard.at(2) & 0x1F) << 8 | heard.at(3));
        } else if (!MessageKind.of(heard).isCpr() || heard.at(4) >> 3 < 9 || heard.at(4) >> 3 > 18) {
            return NO_ALTITUDE;
        }
        // A squitter leaves out the bit that says metres.
        int code = heard.at(5) << 4 | heard.at(6) >> 4;
        return ofAltitudeCode((code & 0xFC0) << 1 | (code & 0x3F));
    }

    /** Returns whether this is an aircraft's own airborne position, accurate enough to synchronise receivers on. */
    public static boolean isAccuratePosition(Reception heard) {
        return heard.format() == Reception.MODE_S_LONG
                && heard.downlinkFormat() == 17
                && heard.at(4) >> 3 >= 9
                && heard.at(4) >> 3 <= 12;
    }

    /** Returns the callsign, which is empty if the message has none or holds characters that no callsign does. */
    static String callsign(Reception heard) {
        if (heard.isUat()) {
            return UatFields.label(heard, true);
        }
        boolean stated = heard.downlinkFormat() >= 20
                ? heard.at(4) == MessageKind.CALLSIGN_REGISTER
                : MessageKind.hasSquitterLayout(heard) && heard.at(4) >> 3 >= 1 && heard.at(4) >> 3 <= 4;
        if (!stated) {
            return "";
        }
        StringBuilder letters = new StringBuilder();
        for (int bit = 40; bit < 88; bit += 6) {
            letters.append(
                    MODE_S_LETTERS.charAt((heard.at(bit / 8) << 8 | heard.at(bit / 8 + 1)) >> (10 - bit % 8) & 0x3F));
        }
        return letters.indexOf("?") < 0 ? letters.toString().strip() : "";
    }

    /** Returns the four digits of the squawk, or an empty text. */
    static String squawk(Reception heard) {
        if (heard.isUat()) {
            return UatFields.label(heard, false);
        }
        boolean stated = heard.downlinkFormat() == 5
                || heard.downlinkFormat() == 21
                || (MessageKind.hasSquitterLayout(heard) && heard.at(4) == EMERGENCY_STATUS);
        int code = stated ? MessageKind.squawkBits(heard) : 0;
        if (code == 0) {
            return "";
        }
        char[] digits = {'0', '0', '0', '0'};
        for (int i = 0; i < SQUAWK_BITS.length; i++) {
            digits[i / 3] += (char) ((code >> SQUAWK_BITS[i] & 1) << i % 3);
        }
        return new String(digits);
    }

    /**
     * Returns how far the GNSS height lies above the pressure altitude, or {@link #NO_ALTITUDE}. The message must be a
     * velocity.
     */
    static int gnssAboveFeet(Reception heard) {
        int steps = heard.at(10) & 0x7F;
        return steps == 0 || steps == 0x7F ? NO_ALTITUDE : (steps - 1) * ((heard.at(10) & 0x80) == 0 ? 25 : -25);
    }

    /** The message must be a position. */
    static boolean isOnTheGround(Reception heard) {
        return heard.isUat() ? UatFields.isOnTheGround(heard) : heard.at(4) >> 3 < 9;
    }

    private static int ofAltitudeCode(int code) {
        if (code == 0 || (code & 0x40) != 0) {
            return NO_ALTITUDE;
        } else if ((code & 0x10) != 0) {
            return ((code & 0x1F80) >> 2 | (code & 0x20) >> 1 | (code & 0xF)) * 25 - 1000;
        }
        int fiveHundreds = ofGrayCode(code, FIVE_HUNDREDS);
        int hundreds = ofGrayCode(code, HUNDREDS);
        if (hundreds == 0 || hundreds == 5 || hundreds == 6) {
            return NO_ALTITUDE;
        }
        hundreds = Math.min(5, hundreds);
        return fiveHundreds * 500 + (fiveHundreds % 2 == 0 ? hundreds : 6 - hundreds) * 100 - 1300;
    }

    private static int ofGrayCode(int code, int[] bits) {
        int value = 0;
        for (int bit : bits) {
            value = value << 1 | ((value & 1) ^ (code >> bit & 1));
        }
        return value;
    }
}
