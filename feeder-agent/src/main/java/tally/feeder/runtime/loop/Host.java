package tally.feeder.runtime.loop;

import static tally.feeder.runtime.Millis.MINUTE;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import tally.feeder.runtime.log.LogOutput;

/** The world outside the loop. Only {@link #await} may block, and only the loop's thread calls these methods. */
public interface Host extends LogOutput {

    /** This is far above the resolver's own time limits, and above any fsync that will ever finish. */
    long STUCK_CALL_MILLIS = 10 * MINUTE;

    /**
     * Returns the calendar's time, which may be wrong and may jump. It dates batches, files and the history, and a
     * sink compares it with its feeders' clocks. No timer depends on it.
     */
    long wallMillis();

    /** Returns random bytes that are fit for keys. */
    byte[] random(int count);

    /** Returns memory outside the heap, which goes back to the system when it is freed. */
    ByteBuffer allocate(int bytes);

    /** Gives the memory back. The buffer must never be touched again. */
    void free(ByteBuffer memory);

    /** Looks a name or a literal address up afresh. */
    Pending<List<InetAddress>> resolve(String name);

    /** Starts a TCP connection. */
    Link connect(InetSocketAddress address, Link.Purpose purpose) throws IOException;

    Listener listen(SocketAddress address) throws IOException;

    /** Starts to open a serial port. */
    SerialLink openSerial(String path, SerialLink.Speed speed);

    /** Replaces a file, whole or not at all. */
    Pending<Path> save(Path file, String text);

    /** Replaces a file that everybody may read, whole, and without forcing it to the disk. */
    Pending<Path> publish(Path file, String text);

    /** Sleeps until the deadline, a link or helper that has news, or a request to stop. It may return early. */
    void await(long deadline);

    boolean stopRequested();

    /** Returns false while a helper thread has been stuck in one call for minutes. */
    boolean blockingCallsAdvance();

    /** Returns whether systemd is listening. */
    default boolean isSupervised() {
        return true;
    }

    /** Sends systemd a notification, if it is listening. */
    void notifySystemd(String state);
}
