package tally.feeder.beast;

import org.jspecify.annotations.Nullable;

/** Reads the AVR text forms. A counter is passed on raw or not at all; only BEAST's own signal byte is kept. */
final class AvrLine {
    private AvrLine() {}

    /** Fills {@code heard} and names the form, or returns null for a line that is none of them. */
    static @Nullable StreamFormat read(TextLine line, Reception heard) {
        long counter = 0;
        long signal = 0;
        boolean timed = false;
        boolean adsbee = line.take("#MDS");
        if (line.take('@') || line.take('%')) {
            timed = true;
            counter = line.hex(12);
        } else if (line.take('<')) {
            timed = true;
            counter = line.hex(12);
            signal = line.hex(2);
        } else if (!line.take('*') && !line.take(':')) {
            return null;
        }
        int length = line.hexBytes();
        heard.set(Reception.modeFormat(length), counter, (int) signal, line.data(), 0, length);
        if (counter == TextLine.BAD || signal == TextLine.BAD || !heard.isWellFormed() || !line.take(';')) {
            return null;
        }
        if (!line.hasMore()) {
            return StreamFormat.AVR;
        }
        long tailCounter = timed ? microAdsb(line, counter) : adsbee ? adsbee(line) : otherTail(line);
        heard.setCounter(tailCounter);
        return tailCounter == TextLine.BAD || line.hasMore() ? null : StreamFormat.VENDOR_AVR;
    }

    /** Reads microADSB's frame number, such as {@code #00000001;}. */
    private static long microAdsb(TextLine line, long counter) {
        return line.take('#') && line.hex(8) != TextLine.BAD && line.take(';') ? counter : TextLine.BAD;
    }

    /** Reads ADSBee's {@code (source,dBm,dB,counter)}, whose counter runs at 48 MHz. */
    private static long adsbee(TextLine line) {
        boolean fields = line.take('(') && line.skipPast(',') && line.skipPast(',') && line.skipPast(',');
        long counter = line.hex(16);
        return fields && line.take(')') ? counter : TextLine.BAD;
    }

    /**
     * Reads one of three endings. Ping sends {@code ss=signal;} in an unknown unit. Aerobits sends {@code
     * (signal,quality,time)}, whose time is no counter. Airspy sends {@code counter;rate;signal;}.
     */
    private static long otherTail(TextLine line) {
        if (line.take("ss=")) {
            return line.hex(4) != TextLine.BAD && line.take(';') ? 0 : TextLine.BAD;
        }
        if (line.take('(')) {
            return line.skipPast(')') ? 0 : TextLine.BAD;
        }
        long counter = line.hex(8);
        boolean rate = line.take(';') && line.hex(2) != TextLine.BAD;
        return rate && line.take(';') && line.hex(4) != TextLine.BAD && line.take(';') ? counter : TextLine.BAD;
    }
}
