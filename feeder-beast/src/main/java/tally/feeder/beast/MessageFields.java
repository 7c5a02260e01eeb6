package tally.feeder.beast;

import java.util.OptionalInt;

/** The altitude and the callsign, where one message states them. */
public final class MessageFields {
    private static final String MODE_S_LETTERS = "?ABCDEFGHIJKLMNOPQRSTUVWXYZ????? ???????????????0123456789??????";
    private static final String UAT_LETTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ  ??";
    /** Where the bits of the count of 500 ft, and then of 100 ft, lie in a Gillham code, from the highest. */
    private static final int[] FIVE_HUNDREDS = {2, 0, 11, 9, 7, 5, 3, 1};

    private static final int[] HUNDREDS = {12, 10, 8};

    private MessageFields() {}

    /** The pressure altitude. Only for a message that has an address. */
    public static OptionalInt altitudeFeet(Reception heard) {
        if (heard.isUat()) {
            int steps = heard.at(10) << 4 | heard.at(11) >> 4;
            boolean stated = heard.at(0) >> 3 <= 10 && (heard.at(9) & 1) == 0 && steps != 0;
            return stated ? OptionalInt.of((steps - 1) * 25 - 1000) : OptionalInt.empty();
        } else if (heard.downlinkFormat() % 4 == 0) {
            return ofAltitudeCode((heard.at(2) & 0x1F) << 8 | heard.at(3));
        } else if (!MessageKind.of(heard).isCpr() || heard.at(4) >> 3 < 9 || heard.at(4) >> 3 > 18) {
            return OptionalInt.empty();
        }
        // A squitter leaves out the bit that says metres.
        int code = heard.at(5) << 4 | heard.at(6) >> 4;
        return ofAltitudeCode((code & 0xFC0) << 1 | (code & 0x3F));
    }

    /** Empty if there is none, or it holds what no callsign does. */
    public static String callsign(Reception heard) {
        MessageKind kind = MessageKind.of(heard);
        StringBuilder letters = new StringBuilder();
        if (kind == MessageKind.CALLSIGN) {
            for (int bit = 40; bit < 88; bit += 6) {
                letters.append(MODE_S_LETTERS.charAt(
                        (heard.at(bit / 8) << 8 | heard.at(bit / 8 + 1)) >> (10 - bit % 8) & 0x3F));
            }
        } else if (kind == MessageKind.UAT_POSITION_AND_CALLSIGN) {
            for (int at = 17; at < 23; at += 2) {
                int three = heard.at(at) << 8 | heard.at(at + 1);
                letters.append(UAT_LETTERS.charAt(three / 1600 % 40))
                        .append(UAT_LETTERS.charAt(three / 40 % 40))
                        .append(UAT_LETTERS.charAt(three % 40));
            }
            // The first is the category.
            letters.deleteCharAt(0);
        }
        return letters.indexOf("?") < 0 ? letters.toString().strip() : "";
    }

    private static OptionalInt ofAltitudeCode(int code) {
        if (code == 0 || (code & 0x40) != 0) {
            return OptionalInt.empty();
        } else if ((code & 0x10) != 0) {
            return OptionalInt.of(((code & 0x1F80) >> 2 | (code & 0x20) >> 1 | (code & 0xF)) * 25 - 1000);
        }
        int fiveHundreds = ofGrayCode(code, FIVE_HUNDREDS);
        int hundreds = ofGrayCode(code, HUNDREDS);
        if (hundreds == 0 || hundreds == 5 || hundreds == 6) {
            return OptionalInt.empty();
        }
        hundreds = Math.min(5, hundreds);
        return OptionalInt.of(fiveHundreds * 500 + (fiveHundreds % 2 == 0 ? hundreds : 6 - hundreds) * 100 - 1300);
    }

    private static int ofGrayCode(int code, int[] bits) {
        int value = 0;
        for (int bit : bits) {
            value = value << 1 | ((value & 1) ^ (code >> bit & 1));
        }
        return value;
    }
}
