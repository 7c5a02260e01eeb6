package tally.feeder.beast;

/** Cuts text into lines at any line end, and decodes each as AVR or UAT. */
final class LineDecoder {
    /** An uplink line is 865 characters before its fields. */
    private static final int MAX_LINE_LENGTH = 1400;

    private final StreamListener listener;
    private final Line line = new Line(MAX_LINE_LENGTH);
    private final Reception heard = new Reception();
    private boolean overlong;

    LineDecoder(StreamListener listener) {
        this.listener = listener;
    }

    static boolean endsLine(byte next) {
        return next == '\n' || next == '\r';
    }

    void decode(byte[] bytes, int from, int to) {
        int start = from;
        while (start < to) {
            int end = start;
            while (end < to && !endsLine(bytes[end])) {
                end++;
            }
            if (!overlong && !line.append(bytes, start, end)) {
                overlong = true;
                listener.leftOut(LeftOut.OVERLONG_LINES);
            }
            if (end < to) {
                if (!overlong && line.hasMore()) {
                    report();
                }
                abandon();
            }
            start = end + 1;
        }
    }

    /** Forgets the unfinished line. */
    void abandon() {
        line.clear();
        overlong = false;
    }

    void end() {
        if (!overlong && line.hasMore()) {
            listener.leftOut(LeftOut.BAD_LINES);
        }
        abandon();
    }

    private void report() {
        if (UatLine.isGreeting(line)) {
            listener.leftOut(LeftOut.STATUS_FRAMES);
        } else if (UatLine.starts(line)) {
            if (UatLine.read(line, heard)) {
                listener.reception(heard, StreamFormat.UAT);
            } else {
                listener.leftOut(LeftOut.BAD_LINES);
            }
        } else {
            StreamFormat format = AvrLine.read(line, heard);
            if (format != null) {
                LeftOut.passOn(heard, format, listener);
            } else {
                listener.leftOut(LeftOut.BAD_LINES);
            }
        }
    }
}
