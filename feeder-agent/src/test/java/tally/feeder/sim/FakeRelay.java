package tally.feeder.sim;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.wire.Channel;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;
import tally.feeder.wire.WireRecord;

/** A relay that checks all that it is sent, and misbehaves on request. */
public final class FakeRelay implements World.Actor, World.Service {
    /** How the relay behaves. */
    public enum Mood {
        HEALTHY,
        /** Refuses connections. */
        DOWN,
        /** Nothing passes in either direction. */
        BLACK_HOLE,
        /** Talks, and does not read. */
        STALLED,
        /** A byte a second, each way. */
        TRICKLING,
        /** Takes a few bytes of each write. */
        PARTIAL_WRITES,
        /** Resets the connection after a random number of bytes, so in every state. */
        RESETTING,
        WRONG_KEY,
        FLOODING,
        /** Answers with random bytes. */
        BABBLING,
        /** A captive portal answers in its place. */
        PORTAL,
        /** Reads and forgets. */
        DEAF,
        /** The line carries 300 bytes a second. */
        SLOW
    }

    private final World world;
    private final Identity identity;
    private final List<Visit> visits = new ArrayList<>();

    final String name;
    public final InetAddress ip;
    public final RelayAddress address;
    public final Audit audit;
    public final List<Long> dialledAt = new ArrayList<>();
    public final Route route = new Route();
    public Mood mood = Mood.HEALTHY;
    /** Whether it has ever acknowledged bytes and not read them, which version 1 cannot show. */
    boolean swallowed;

    public List<WireRecord> greeting = usualGreeting();
    public int window = 128 * 1024;
    public long heartbeatMillis = 30 * SECOND;
    public int sessions;
    public int heartbeats;

    FakeRelay(World world, String name, String literal, Audit audit) {
        this.world = world;
        this.name = name;
        this.audit = audit;
        identity = new Identity(world.random(32));
        ip = World.ip(literal);
        address = new RelayAddress(new Endpoint(name, 10900), identity.publicKey());
        world.name(name, List.of(ip));
        world.serve(new InetSocketAddress(ip, 10900), this);
        world.add(this);
    }

    public static List<WireRecord> usualGreeting() {
        return List.of(new WireRecord.Welcome(1), new WireRecord.RateLimit(260_800, 194_239));
    }

    public static List<WireRecord> archivingGreeting() {
        return List.of(new WireRecord.Welcome(1), new WireRecord.RateLimit(2_200_000, 32 << 20));
    }

    public void become(Mood next) {
        mood = next;
        route.down = next == Mood.BLACK_HOLE;
        route.bytesPerSecond = next == Mood.SLOW ? 300 : 0;
        swallowed |= next == Mood.DEAF || next == Mood.STALLED || next == Mood.TRICKLING || next == Mood.RESETTING;
        if (next == Mood.DOWN || next == Mood.WRONG_KEY || next == Mood.BABBLING || next == Mood.PORTAL) {
            reset();
        }
    }

    public void reset() {
        breakWith(new IOException("Connection reset"));
    }

    public void breakWith(IOException cause) {
        visits.forEach(visit -> visit.pipe.breakWith(cause));
    }

    public void forgetConnections() {
        visits.forEach(visit -> visit.pipe.forgotten = true);
    }

    public void say(WireRecord record) {
        visits.stream().filter(visit -> visit.greeted).forEach(visit -> visit.say(record));
    }

    public boolean isConnected() {
        return visits.stream().anyMatch(visit -> visit.greeted && !visit.pipe.isOver() && !visit.pipe.closed);
    }

    @Override
    public void dialled(Pipe pipe) {
        dialledAt.add(world.now());
        route.dial(world, pipe, () -> {
            if (mood == Mood.DOWN) {
                pipe.breakWith(new ConnectException("Connection refused"));
            } else {
                pipe.accept(1 << 16, window);
                visits.add(new Visit(pipe));
            }
        });
    }

    @Override
    public long act(long now) {
        long next = NEVER;
        for (int i = visits.size() - 1; i >= 0; i--) {
            Visit visit = visits.get(i);
            if (visit.pipe.isOver()) {
                visits.remove(i);
                continue;
            }
            next = Math.min(next, visit.pipe.transmit(now));
            if (!visit.pipe.isCut()) {
                next = Math.min(next, visit.act(now));
                // Reading has opened the window.
                next = Math.min(next, visit.pipe.transmit(now));
                next = visit.pipe.hasOutput() && mood != Mood.STALLED && mood != Mood.TRICKLING ? now : next;
            }
        }
        return next;
    }

    private final class Visit {
        final Pipe pipe;
        final Channel channel;
        final Audit.PerSession session = audit.new PerSession();
        long resetAfter = world.between(0, world.random.nextBoolean() ? 400 : 20_000);
        final long beganAt = world.now();
        long heartbeatAt = NEVER;
        long trickleAt;
        boolean greeted;
        boolean welcomed;

        Visit(Pipe pipe) {
            this.pipe = pipe;
            Identity answering = mood == Mood.WRONG_KEY ? new Identity(world.random(32)) : identity;
            channel = Channel.respond(List.of(answering), world.random(32));
            if (mood == Mood.BABBLING) {
                pipe.offer(ByteBuffer.wrap(world.random((int) world.between(1, 3000))), Integer.MAX_VALUE);
            } else if (mood == Mood.PORTAL) {
                pipe.offer(US_ASCII.encode("HTTP/1.1 302 Found\r\n\r\n"), Integer.MAX_VALUE);
            }
        }

        long act(long now) {
            assertTrue(
                    welcomed || pipe.closed || now - Math.max(beganAt, world.resumedAt) <= 16 * SECOND,
                    "an opening gets 15 s");
            if (mood == Mood.TRICKLING && now < trickleAt) {
                return trickleAt;
            }
            trickleAt = now + SECOND;
            int most = mood == Mood.TRICKLING ? 1 : Integer.MAX_VALUE;
            pipe.mostPerWrite = mood == Mood.PARTIAL_WRITES ? (int) world.between(20, 900) : Integer.MAX_VALUE;
            try {
                receive(most, now);
            } catch (ProtocolException e) {
                assertTrue(e.getMessage().contains("not ours"), "sound bytes: the feeder sent " + e.getMessage());
                pipe.end();
            }
            if (now >= heartbeatAt) {
                heartbeatAt = now + heartbeatMillis;
                say(new WireRecord.Heartbeat());
            }
            if (mood == Mood.FLOODING && greeted && !channel.outgoing().hasRemaining()) {
                say(new WireRecord.Batch(new byte[20_000]));
            }
            pipe.offer(channel.outgoing(), most);
            if (pipe.outputEnded && !pipe.hasOutput()) {
                pipe.end();
            }
            return mood == Mood.TRICKLING || mood == Mood.FLOODING ? trickleAt : heartbeatAt;
        }

        public void say(WireRecord record) {
            channel.send(record);
            welcomed |= record instanceof WireRecord.Welcome;
            if (record instanceof WireRecord.RateLimit limit) {
                session.limit(limit, !greeted);
            }
        }

        private void receive(int most, long now) throws ProtocolException {
            for (int turns = mood == Mood.TRICKLING ? 1 : 100;
                    turns > 0 && pipe.hasOutput() && mood != Mood.STALLED;
                    turns--) {
                int count = pipe.take(channel.incoming(), most);
                if (mood == Mood.RESETTING && (resetAfter -= count) < 0) {
                    pipe.breakWith(new IOException("Connection reset"));
                    return;
                }
                for (WireRecord record = channel.receive(); record != null; record = channel.receive()) {
                    hear(record, now);
                }
            }
        }

        private void hear(WireRecord record, long now) throws ProtocolException {
            if (!greeted) {
                assertEquals(new WireRecord.Hello(1, 1, 1), record, "version 1 only");
                greeting.forEach(this::say);
                greeted = true;
                sessions++;
                heartbeatAt = now + heartbeatMillis;
            } else if (record instanceof WireRecord.Heartbeat) {
                heartbeats++;
            } else if (mood != Mood.DEAF || record instanceof WireRecord.Info) {
                session.hear(record, channel.peer(), !swallowed);
            }
        }
    }
}
