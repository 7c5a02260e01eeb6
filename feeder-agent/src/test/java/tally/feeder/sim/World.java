package tally.feeder.sim;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import org.slf4j.event.Level;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Pending;
import tally.feeder.runtime.loop.SerialLink;

/**
 * A host on virtual time. Waiting jumps to the next event, and wakes the loop only for what a real selector would, so
 * a wake-up that the feeder forgot to ask for is missed here too. Nothing in it touches a real socket or name server.
 */
public final class World implements Host {
    /** The true date at which the world begins. */
    public static final long TRUE_WALL_OFFSET = 1_798_761_600_000L;

    /** Something that acts by itself. Returns when it next wants to. */
    interface Actor {
        long act(long now);
    }

    /** What answers at an address. */
    public interface Service {
        void dialled(Pipe pipe);
    }

    /** How a name answers: null hangs until it is changed, and no addresses is "not found". */
    private final Map<String, List<InetAddress>> names = new HashMap<>();

    private record Event(long at, long order, Runnable action) {}

    final Random random;
    public final Deque<String> log = new ArrayDeque<>();
    public final Map<String, Integer> lookups = new HashMap<>();
    public final Set<InetAddress> dialled = new HashSet<>();
    public final List<Long> savedAt = new ArrayList<>();
    public final List<Pipe> open = new ArrayList<>();
    public final List<String> published = new ArrayList<>();
    public String savedText = "";
    public String status = "";
    public boolean diskFull;
    public boolean clockStepped;
    boolean framesDoubled;
    public boolean helperStuck;

    /** While this is set, the calendar is that of the sink's machine and not the feeder's. */
    boolean sinkIsActing;

    long sinkClockError;
    public long logLines;
    long turns;
    public long watchdogAt;
    long resumedAt = LONG_AGO;
    public long wallOffset = TRUE_WALL_OFFSET;
    int mostLinks;
    public long allocatedBytes;

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private final List<Actor> actors = new ArrayList<>();
    private final Map<Object, Service> services = new HashMap<>();
    private final Map<String, Pending<List<InetAddress>>> hanging = new HashMap<>();
    private long now;
    private long order;
    private long pausedUntil;
    private long turnsAtThisTime;
    private boolean woken;

    public World(long seed) {
        random = new Random(seed);
    }

    public static InetAddress ip(String literal) {
        try {
            return InetAddress.getByName(literal.contains(":") ? "[" + literal + "]" : literal);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(e);
        }
    }

    void add(Actor actor) {
        actors.add(actor);
    }

    /** {@code where} is a socket address or a device's path. */
    public void serve(Object where, Service service) {
        services.put(where, service);
    }

    public void name(String name, List<InetAddress> addresses) {
        names.put(name, addresses);
        Pending<List<InetAddress>> waiting = addresses == null ? null : hanging.remove(name);
        if (waiting != null) {
            answer(waiting, addresses);
        }
    }

    public void after(long millis, Runnable action) {
        events.add(new Event(now + millis, order++, action));
    }

    /** Stops the feeder's process, and nothing else. */
    public void pause(long millis) {
        pausedUntil = Math.max(pausedUntil, now + millis);
        resumedAt = pausedUntil;
    }

    void wake() {
        woken = true;
    }

    public long between(long least, long most) {
        return least + random.nextLong(most - least + 1);
    }

    public List<String> logged(String part) {
        return log.stream().filter(line -> line.contains(part)).toList();
    }

    @Override
    public void await(long deadline) {
        turns++;
        if (++turnsAtThisTime > 1000) {
            throw new AssertionError("bounded work: the loop spins");
        }
        while (true) {
            while (!events.isEmpty() && events.peek().at() <= now) {
                events.remove().action().run();
            }
            long next = events.isEmpty() ? NEVER : events.peek().at();
            for (int i = 0; i < actors.size(); i++) {
                next = Math.min(next, actors.get(i).act(now));
            }
            if (now >= pausedUntil && (now >= deadline || hasNews())) {
                woken = false;
                return;
            }
            next = Math.min(next, events.isEmpty() ? NEVER : events.peek().at());
            now = Math.max(now + 1, Math.min(next, now < pausedUntil ? pausedUntil : deadline));
            turnsAtThisTime = 0;
        }
    }

    private boolean hasNews() {
        for (int i = 0; i < open.size() && !woken; i++) {
            woken = open.get(i).wouldWake();
        }
        return woken;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public long wallMillis() {
        return (sinkIsActing ? TRUE_WALL_OFFSET + sinkClockError : wallOffset) + now;
    }

    @Override
    public byte[] random(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    @Override
    public ByteBuffer allocate(int bytes) {
        allocatedBytes += bytes;
        return ByteBuffer.allocate(bytes);
    }

    /** Any later use of the buffer throws. */
    @Override
    public void free(ByteBuffer memory) {
        allocatedBytes -= memory.limit();
        memory.limit(0);
    }

    @Override
    public Pending<List<InetAddress>> resolve(String name) {
        lookups.merge(name, 1, Integer::sum);
        List<InetAddress> addresses = names.getOrDefault(name, List.of());
        if (addresses == null) {
            return hanging.computeIfAbsent(name, key -> new Pending<>());
        }
        Pending<List<InetAddress>> lookup = new Pending<>();
        after(between(1, 20), () -> answer(lookup, addresses));
        return lookup;
    }

    private void answer(Pending<List<InetAddress>> lookup, List<InetAddress> addresses) {
        if (addresses.isEmpty()) {
            lookup.fail(new UnknownHostException());
        } else {
            lookup.succeed(addresses);
        }
        wake();
    }

    /** An address where nothing is served is a black hole. */
    @Override
    public Link connect(InetSocketAddress address, Link.Purpose purpose) {
        dialled.add(address.getAddress());
        return dial(address);
    }

    @Override
    public SerialLink openSerial(String path, SerialLink.Speed speed) {
        Pipe pipe = dial(path);
        pipe.tune(speed);
        return pipe;
    }

    private Pipe dial(Object where) {
        Pipe pipe = new Pipe(this);
        open.add(pipe);
        mostLinks = Math.max(mostLinks, open.size());
        after(between(1, 30), () -> services.getOrDefault(where, nobody -> {}).dialled(pipe));
        return pipe;
    }

    @Override
    public Listener listen(SocketAddress address) {
        throw new AssertionError("the feeder never listens on the network");
    }

    @Override
    public Pending<Path> save(Path file, String text) {
        Pending<Path> saving = new Pending<>();
        savedAt.add(now);
        if (diskFull) {
            saving.fail(new IOException("No space left on device"));
        } else {
            savedText = text;
            saving.succeed(file);
        }
        wake();
        return saving;
    }

    @Override
    public Pending<Path> publish(Path file, String text) {
        Pending<Path> saving = new Pending<>();
        published.add(text);
        saving.succeed(file);
        return saving;
    }

    @Override
    public boolean stopRequested() {
        return false;
    }

    @Override
    public boolean blockingCallsAdvance() {
        return !helperStuck;
    }

    @Override
    public void notifySystemd(String state) {
        watchdogAt = state.startsWith("WATCHDOG=1") ? now : watchdogAt;
        status = state;
    }

    @Override
    public void log(Level level, String line) {
        logLines++;
        log.add(now / SECOND + " s " + level + " " + line);
        if (log.size() > 2000) {
            log.remove();
        }
    }
}
