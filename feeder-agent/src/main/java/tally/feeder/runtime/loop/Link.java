package tally.feeder.runtime.loop;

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

    /**
     * Returns false while the link is still being opened, and throws if that has failed. The end of the opening wakes
     * the loop.
     */
    boolean isConnected() throws IOException;

    /** Returns the number of bytes read, which may be 0. Throws an {@link EOFException} at the end of the stream. */
    int read(ByteBuffer into) throws IOException;

    /** Writes what the link will take. */
    void write(ByteBuffer from) throws IOException;

    /** Returns how many written bytes the relay's machine has not acknowledged. This works after a failure too. */
    default int unacknowledged() throws IOException {
        return 0;
    }

    /** Returns the segments that the kernel has sent a second time. */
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

    /** Returns the other end's address, for a log line. */
    String peer();

    void close();
}
