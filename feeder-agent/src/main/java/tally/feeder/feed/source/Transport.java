package tally.feeder.feed.source;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.loop.Link;

/** What differs between a receiver on TCP and one on a serial port. */
sealed interface Transport permits TcpTransport, SerialTransport {
    /** Begins or continues to open. Returns null until the loop is woken or {@link #deadline()} comes. */
    @Nullable
    Link open(ReceptionFilter filter, long now) throws IOException;

    long deadline();

    /** Looks after an open link, after each read. Throws to have it reopened. */
    void afterRead(StreamHealth health, ReceptionFilter filter, long now) throws IOException;

    /**
     * Returns whether a frame that ends a read may be taken as whole after a moment's silence, and not only at the
     * seal.
     */
    boolean isSearching();

    /** Returns whether the link can be called working. */
    boolean works(StreamHealth health, ReceptionFilter filter, long now);

    /** Returns what to tell the owner of a link that has sent nothing. */
    Problem silence();

    /** Returns what to tell the owner of a link that sends bytes but no frames. */
    Problem noise();

    /** Returns anything worth adding to the line which says that the source works. */
    String detail();

    /** Lets go of whatever was being opened. */
    void cancel();
}
