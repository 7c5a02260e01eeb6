package tally.feeder.runtime.linux;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Listener;

/** Free ports on 127.0.0.1. */
public final class Loopback {
    private Loopback() {}

    public static Listener listen(Host host) throws IOException {
        return host.listen(new InetSocketAddress("127.0.0.1", 0));
    }

    public static String addressOf(Listener listener) {
        return "127.0.0.1:" + ((InetSocketAddress) listener.address()).getPort();
    }

    /** A port on which nothing listens just now. */
    public static String unused() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
            return "127.0.0.1:" + probe.getLocalPort();
        }
    }
}
