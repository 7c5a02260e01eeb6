package tally.feeder.beast;

import java.math.BigDecimal;
import java.util.HexFormat;

/** Reads and writes dump978's raw lines. */
public final class UatLine {
    private UatLine() {}

    /**
     * Returns the line that reads back as this reception.
     *
     * @param nearMillis a Unix time within four years of the reception, because its counter wraps every nine
     */
    public static String write(Reception heard, long nearMillis) {
        long near = nearMillis * 1000;
        long millis = Math.max(0, near + ((heard.counter() - near) << 16 >> 16)) / 1000;
        StringBuilder line = new StringBuilder(2 * heard.length() + 40);
        line.append(heard.format() == Reception.UAT_UPLINK ? '+' : '-');
        line.append(HexFormat.of().formatHex(heard.bytes(), heard.offset(), heard.offset() + heard.length()));
        if (heard.signal() > 0) {
            line.append(";rssi=").append(Math.round(200 * Math.log10(heard.signal() / 255.0)) / 10.0);
        }
        line.append(";t=").append(BigDecimal.valueOf(millis, 3).toPlainString());
        return line.append(";\n").toString();
    }

    static boolean isGreeting(TextLine line) {
        return line.take("!fecfix=") || line.take("!program=");
    }

    static boolean starts(TextLine line) {
        return line.nextIs('-') || line.nextIs('+');
    }

    /** Fills {@code heard}, or returns false for a damaged line. Fields that later versions add are passed over. */
    static boolean read(TextLine line, Reception heard) {
        byte format = line.take('+') || !line.take('-') ? Reception.UAT_UPLINK : Reception.UAT_DOWNLINK;
        int length = line.hexBytes();
        long counter = Reception.NO_TIME;
        int signal = 0;
        boolean sound = line.take(';');
        while (sound && line.hasMore()) {
            if (line.take("t=")) {
                long micros = line.millionths();
                counter = micros & Reception.COUNTER_MASK;
                sound = micros >= 0 && endsField(line);
            } else if (line.take("rssi=")) {
                long microDecibels = line.millionths();
                signal = (int) Math.min(255, Math.round(255 * Math.pow(10, microDecibels / 20e6)));
                // A reception of no measurable power is printed as "-inf". It is still a reception.
                line.skipPast(';');
            } else {
                line.skipPast(';');
            }
        }
        heard.set(format, counter, signal, line.data(), 0, length);
        return sound && heard.isWellFormed();
    }

    private static boolean endsField(TextLine line) {
        return line.take(';') || !line.hasMore();
    }
}
