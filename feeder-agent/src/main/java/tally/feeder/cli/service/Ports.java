package tally.feeder.cli.service;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.wire.Endpoint;

/** The TCP ports on which a sink listens. */
public final class Ports {
    private Ports() {}

    public static Listener listen(Host host, Endpoint endpoint) throws IOException {
        try {
            return host.listen(addressOf(endpoint));
        } catch (IOException e) {
            throw ProblemKind.CANNOT_LISTEN.with(endpoint, Problem.of(e)).exception();
        }
    }

    public static InetSocketAddress addressOf(Endpoint endpoint) throws IOException {
        return new InetSocketAddress(InetAddress.getByName(endpoint.host()), endpoint.port());
    }

    public static boolean isLoopback(Endpoint endpoint) throws IOException {
        return addressOf(endpoint).getAddress().isLoopbackAddress();
    }
}
