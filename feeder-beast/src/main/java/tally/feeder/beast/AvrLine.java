package tally.feeder.beast;

import org.jspecify.annotations.Nullable;

/** Reads the AVR text forms. A counter is passed on raw or not at all; only BEAST's own signal byte is kept. */
final class AvrLine {
    private AvrLine() {}

    /** Fills {@code heard} and names the form, or returns null for a line that is none of them. */
    static @Nullable StreamFormat read(Line line, Reception heard) {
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
        if (counter == Line.BAD || signal == Line.BAD || !heard.isWellFormed() || !line.take(';')) {
            return null;
        }
        if (!line.hasMore()) {
            return StreamFormat.AVR;
        }
        long tailCounter = timed ? microAdsb(line, counter) : adsbee ? adsbee(line) : otherTail(line);
        heard.setCounter(tailCounter);
        return tailCounter == Line.BAD || line.hasMore() ? null : StreamFormat.VENDOR_AVR;
    }

    /** A frame number: {@code #00000001;}. */
    private static long microAdsb(Line line, long counter) {
        return line.take('#') && line.hex(8) != Line.BAD && line.take(';') ? counter : Line.BAD;
    }

    /** {@code (source,dBm,dB,counter)}, at 48 MHz. */
    private static long adsbee(Line line) {
        boolean fields = line.take('(') && line.skipPast(',') && line.skipPast(',') && line.skipPast(',');
        long counter = line.hex(16);
        return fields && line.take(')') ? counter : Line.BAD;
    }

    /**
     * Ping's {@code ss=signal;}, whose unit is not known; Aerobits' {@code (signal,quality,time)}, whose time is no counter; or Airspy's {@code counter;rate;signal;}.
     */
    private static long otherTail(Line line) {
        if (line.take("ss=")) {
            return line.hex(4) != Line.BAD && line.take(';') ? 0 : Line.BAD;
        }
        if (line.take('(')) {
            return line.skipPast(')') ? 0 : Line.BAD;
        }
        long counter = line.hex(8);
        boolean rate = line.take(';') && line.hex(2) != Line.BAD;
        return rate && line.take(';') && line.hex(4) != Line.BAD && line.take(';') ? counter : Line.BAD;
    }
}
