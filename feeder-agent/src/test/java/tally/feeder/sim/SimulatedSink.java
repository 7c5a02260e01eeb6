package tally.feeder.sim;

import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import tally.feeder.loop.Link;
import tally.feeder.loop.Listener;
import tally.feeder.sink.Sink;
import tally.feeder.sink.Sinks;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;

/** The shipped sink as one of the feeder's relays, restarted on request. */
final class SimulatedSink implements World.Actor, World.Service, Listener {
    private final World world;
    private final Identity identity;
    private final Deque<Pipe> unaccepted = new ArrayDeque<>();
    private final List<Pipe> pipes = new ArrayList<>();
    private Sink sink;
    private long highest = -1;

    final Route route = new Route();
    final RelayAddress address;
    long receptions;

    SimulatedSink(World world) {
        this.world = world;
        identity = new Identity(world.random(32));
        address = new RelayAddress(new Endpoint("sink", 10900), identity.publicKey());
        world.name("sink", List.of(World.ip("198.51.100.250")));
        world.serve(new InetSocketAddress(World.ip("198.51.100.250"), 10900), this);
        world.add(this);
        start();
    }

    void start() {
        if (sink == null) {
            sink = new Sink(world, this, List.of(identity), Sinks.settings("accept = any"), batch -> {
                receptions += batch.sequence() > highest ? batch.count() : 0;
                highest = Math.max(highest, batch.sequence());
            });
        }
    }

    void stop() {
        if (sink != null) {
            act(world.now());
            sink.close(world.now());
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
            next = Math.min(next, sink == null ? NEVER : sink.poll(now));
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
        return InetSocketAddress.createUnresolved("sink", 10900);
    }

    @Override
    public void close() {}
}
