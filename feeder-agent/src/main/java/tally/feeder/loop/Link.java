package tally.feeder.loop;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A byte stream that never blocks. */
public interface Link {
    /** Decides the size of the kernel's buffers. */
    enum Purpose {
        SOURCE,
        RELAY
    }

    /** False while it is still being opened, which wakes the loop when it ends. Throws if that failed. */
    boolean isConnected() throws IOException;

    /** Returns the count, which may be 0. The end of the stream is an {@link EOFException}. */
    int read(ByteBuffer into) throws IOException;

    /** Writes what the link will take. */
    void write(ByteBuffer from) throws IOException;

    /** Of the bytes written to a relay, those that its machine has not acknowledged. Holds after a failure too. */
    default int unacknowledged() throws IOException {
        return 0;
    }

    /** The segments that the kernel has sent a second time. */
    default int retransmissions() {
        return 0;
    }

    /** Closes, and makes the kernel forget what it has not delivered. */
    default void reset() {
        close();
    }

    /** Chooses what wakes the loop. At first nothing does. */
    void wakeWhen(boolean readable, boolean writable);

    /** Tells the peer that nothing follows what was written. */
    void endOutput() throws IOException;

    /** The other end, for a log line. */
    String peer();

    void close();
}
