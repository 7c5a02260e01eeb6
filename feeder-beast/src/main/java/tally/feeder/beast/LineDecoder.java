package tally.feeder.beast;

/** Cuts text into lines at any line end, and decodes each as AVR or UAT. */
final class LineDecoder {
    /** An uplink line is 865 characters before its fields. */
    private static final int MAX_LINE_LENGTH = 1400;

    private final StreamListener listener;
    private final TextLine line = new TextLine(MAX_LINE_LENGTH);
    private final Reception heard = new Reception();
    private boolean overlong;

    LineDecoder(StreamListener listener) {
        this.listener = listener;
    }

    static boolean endsLine(byte next) {
        return next == '\n' || next == '\r';
    }

    /** Returns whether a line was valid. */
    boolean decode(byte[] bytes, int from, int to) {
        boolean valid = false;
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
                    valid |= report();
                }
                abandon();
            }
            start = end + 1;
        }
        return valid;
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

    private boolean report() {
        // Other text, such as a device's own messages, is no sign of a damaged line.
        boolean marked = line.nextIsOneOf("*:@%<-+");
        if (UatLine.isGreeting(line)) {
            listener.leftOut(LeftOut.STATUS_FRAMES);
            return true;
        } else if (UatLine.starts(line)) {
            if (UatLine.read(line, heard)) {
                listener.reception(heard, StreamFormat.UAT);
                return true;
            }
        } else {
            StreamFormat format = AvrLine.read(line, heard);
            if (format != null) {
                LeftOut.passOn(heard, format, listener);
                return true;
            }
        }
        listener.leftOut(LeftOut.BAD_LINES);
        if (marked) {
            listener.damage();
        }
        return false;
    }
}
