package tally.feeder.beast;

/** One line of text and a cursor in it. Reading allocates nothing. */
final class TextLine {
    /** What the number readers return for text that is not their kind of number. */
    static final long BAD = Long.MIN_VALUE;

    private static final byte[] HEX_VALUES = hexValues();

    private final byte[] text;
    private final byte[] data;
    private int length;
    private int at;

    TextLine(int longest) {
        text = new byte[longest];
        data = new byte[longest / 2];
    }

    /** Returns false, and adds nothing, if the line would grow too long. */
    boolean append(byte[] bytes, int from, int to) {
        if (to - from > text.length - length) {
            return false;
        }
        System.arraycopy(bytes, from, text, length, to - from);
        length += to - from;
        return true;
    }

    void clear() {
        length = 0;
        at = 0;
    }

    boolean hasMore() {
        return at < length;
    }

    boolean nextIs(char expected) {
        return at < length && text[at] == expected;
    }

    boolean nextIsOneOf(String characters) {
        return at < length && characters.indexOf(text[at]) >= 0;
    }

    boolean take(char expected) {
        boolean found = nextIs(expected);
        if (found) {
            at++;
        }
        return found;
    }

    boolean take(String expected) {
        for (int i = 0; i < expected.length(); i++) {
            if (at + i >= length || text[at + i] != expected.charAt(i)) {
                return false;
            }
        }
        at += expected.length();
        return true;
    }

    /** Moves past the next such character, or to the end if there is none. */
    boolean skipPast(char expected) {
        while (at < length) {
            if (text[at++] == expected) {
                return true;
            }
        }
        return false;
    }

    /** Reads exactly this many hex digits, and returns their low 48 bits. */
    long hex(int digits) {
        long value = 0;
        for (int i = 0; i < digits; i++) {
            if (at == length || hexValue(at) < 0) {
                return BAD;
            }
            value = value << 4 | hexValue(at++);
        }
        return value & Reception.COUNTER_MASK;
    }

    /** Reads pairs of hex digits into {@link #data()}, and returns how many there were. */
    int hexBytes() {
        int count = 0;
        int next = at;
        while (next + 1 < length) {
            int pair = hexValue(next) << 4 | hexValue(next + 1);
            if (pair < 0) {
                break;
            }
            data[count++] = (byte) pair;
            next += 2;
        }
        at = next;
        return count;
    }

    byte[] data() {
        return data;
    }

    /** Reads a decimal number below 10^12, in millionths. */
    long millionths() {
        boolean negative = take('-');
        long value = 0;
        int digits = 0;
        for (; nextIsDigit(); digits++) {
            value = value * 10 + (text[at++] - '0');
        }
        value *= 1_000_000;
        if (take('.')) {
            for (int weight = 100_000; nextIsDigit(); weight /= 10) {
                value += (long) (text[at++] - '0') * weight;
            }
        }
        if (digits == 0 || digits > 12) {
            return BAD;
        }
        return negative ? -value : value;
    }

    private boolean nextIsDigit() {
        return at < length && text[at] >= '0' && text[at] <= '9';
    }

    private int hexValue(int index) {
        return HEX_VALUES[text[index] & 0xFF];
    }

    private static byte[] hexValues() {
        byte[] values = new byte[256];
        for (int c = 0; c < values.length; c++) {
            values[c] = (byte) (c < 128 ? Character.digit(c, 16) : -1);
        }
        return values;
    }
}
