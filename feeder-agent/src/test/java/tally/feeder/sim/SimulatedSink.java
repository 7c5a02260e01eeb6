package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.sink.SinkDaemon;
import tally.feeder.sink.SinkStatus;
import tally.feeder.sink.Sinks;
import tally.feeder.sink.live.Outputs;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;

/** The shipped sink as one of the feeder's relays, restarted on request. */
final class SimulatedSink implements World.Actor, World.Service, Listener {
    private final World world;
    private final Identity identity;
    private final Deque<Pipe> unaccepted = new ArrayDeque<>();
    private final List<Pipe> pipes = new ArrayList<>();
    private final String settings;
    private SinkDaemon sink;
    private long receptionsOfEarlierRuns;

    final Route route = new Route();

    /** These read the outputs on the ports 1 and 2, if the settings have those. */
    final List<OutputReader> decoders;

    final RelayAddress address;

    /** The station is listed as "roof", and feeds it. */
    SimulatedSink(Station station, String moreSettings) {
        world = station.world;
        decoders = List.of(new OutputReader(world), new OutputReader(world));
        settings = "accept = " + station.key() + " roof\n" + moreSettings;
        identity = new Identity(world.random(32));
        address = new RelayAddress(new Endpoint("sink", 10900), identity.publicKey());
        world.name("sink", List.of(World.ip("198.51.100.250")));
        world.serve(new InetSocketAddress(World.ip("198.51.100.250"), 10900), this);
        station.settings += "relay = " + address + "\n";
        world.add(this);
        start();
    }

    void start() {
        if (sink == null) {
            Outputs outputs = new Outputs(
                    world, endpoint -> decoders.get(endpoint.port() - 1).listen());
            assertDoesNotThrow(() -> outputs.apply(Sinks.settings(settings).outputs()));
            world.sinkIsActing = true;
            sink = new SinkDaemon(world, Sinks.settings(settings), List.of(identity), this, outputs);
            // The archive's thread runs in real time, which the simulation has to wait for.
            while (!sink.hasStarted()) {
                sink.poll(world.now());
                Thread.yield();
            }
            world.sinkIsActing = false;
        }
    }

    SinkStatus status() {
        return sink.status();
    }

    /** What is sent again after a restart may count twice. */
    long receptions() {
        return receptionsOfEarlierRuns
                + (sink == null ? 0 : status().feeders().get(0).receptions());
    }

    void stop() {
        if (sink != null) {
            act(world.now());
            sink.stop();
            receptionsOfEarlierRuns = receptions();
            sink = null;
        }
    }

    void forgetConnections() {
        pipes.forEach(pipe -> pipe.forgotten = true);
    }

    @Override
    public void dialled(Pipe pipe) {
        route.dial(world, pipe, () -> {
            if (sink == null) {
                pipe.breakWith(new ConnectException());
            } else {
                pipe.accept(1 << 16, 1 << 17);
                pipes.add(pipe);
                unaccepted.add(pipe);
            }
        });
    }

    @Override
    public long act(long now) {
        long next = NEVER;
        boolean unread;
        do {
            pipes.removeIf(Pipe::isOver);
            for (Pipe pipe : pipes) {
                next = Math.min(next, pipe.transmit(now));
            }
            world.sinkIsActing = true;
            next = Math.min(next, sink == null ? NEVER : sink.poll(now));
            world.sinkIsActing = false;
            unread = pipes.stream().anyMatch(pipe -> !pipe.isOver() && pipe.hasOutput());
        } while (unread && sink != null && next > now + SECOND / 100);
        return next;
    }

    @Override
    public Link accept() {
        return unaccepted.isEmpty() ? null : unaccepted.remove().peerEnd();
    }

    @Override
    public void mute(boolean muted) {}

    @Override
    public SocketAddress address() {
        return new InetSocketAddress(World.ip("198.51.100.250"), 10900);
    }

    @Override
    public void close() {}
}
