package tally.feeder.beast;

import org.jspecify.annotations.Nullable;

/**
 * Decodes one connection, whatever its format and wherever its bytes are cut, in fixed memory.
 *
 * <p>There is no guessing phase in which something could be lost: BEAST frames are taken out of the stream, and the
 * bytes between them are read as lines. Text never holds BEAST's escape byte, so the two cannot be confused.
 */
public final class StreamDecoder {
    private final BeastDecoder frames;
    private final StringBuilder opening = new StringBuilder();
    private boolean watchingOpening;
    private @Nullable ForeignStream foreign;

    /**
     * Starts on a new stream.
     *
     * @param fromStart whether the first byte is the first that the peer sent, as on TCP. A serial port is joined
     *     anywhere, and perhaps at the wrong speed.
     */
    public StreamDecoder(StreamListener listener, boolean fromStart) {
        this.frames = new BeastDecoder(listener, new LineDecoder(listener), fromStart);
        this.watchingOpening = fromStart;
    }

    public void decode(byte[] bytes, int from, int to) {
        for (int at = from; watchingOpening && at < to; at++) {
            watchOpening(bytes[at]);
        }
        if (foreign == null) {
            frames.decode(bytes, from, to);
        }
    }

    /**
     * Returns what the stream is if it is known to be no receiver's, and otherwise null. Nothing is decoded from such
     * a stream.
     */
    public @Nullable ForeignStream foreign() {
        return foreign;
    }

    /** Stops waiting for what follows a frame that ended the last read. Call it before each seal. */
    public void flush() {
        frames.flush();
    }

    /** Counts the frame or line that the end of the stream cut off. */
    public void end() {
        frames.end();
    }

    private void watchOpening(byte next) {
        if (opening.length() > 0 || !LineDecoder.endsLine(next)) {
            opening.append((char) next);
            foreign = ForeignStream.opening(opening.toString());
            watchingOpening = foreign == null && opening.length() < ForeignStream.MAX_OPENING_BYTES;
        }
    }
}
