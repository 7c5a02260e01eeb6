package tally.feeder.runtime.loop;

import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A listening socket. A waiting peer wakes the loop, unless the listener is muted. */
public interface Listener {
    @Nullable
    Link accept() throws IOException;

    void mute(boolean muted);

    SocketAddress address();

    void close();
}
