package tally.feeder.runtime.net;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemException;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Pending;
import tally.feeder.wire.Endpoint;

/**
 * Finds a way to an endpoint: looks its name up at every attempt, and tries each of its addresses in turn. The address
 * that last worked is tried at once, while the lookup runs.
 */
public final class Dialer {

    private static final int MAX_ADDRESSES = 16;

    private sealed interface State {}

    private record Idle() implements State {}

    private record Resolving(long until) implements State {}

    /** The dialer is between two addresses, or the caller is trying the link that it was given. */
    private record Resolved() implements State {}

    private record Connecting(Link link, long until) implements State {}

    private final Host host;
    private final Endpoint endpoint;
    private final Link.Purpose purpose;
    private final Predicate<InetAddress> allowed;
    private final Deque<InetAddress> untried = new ArrayDeque<>();
    private final List<InetAddress> tried = new ArrayList<>();
    private State state = new Idle();
    /** A lookup may outlive its attempt, and then serves the next attempt. */
    private @Nullable Pending<List<InetAddress>> lookup;

    private long dials;
    private @Nullable InetAddress current;
    private @Nullable InetAddress lastGood;
    private @Nullable Problem failure;

    public Dialer(Host host, Endpoint endpoint, Link.Purpose purpose, Predicate<InetAddress> allowed) {
        this.host = host;
        this.endpoint = endpoint;
        this.purpose = purpose;
        this.allowed = allowed;
    }

    /**
     * Begins or continues an attempt. Returns a connected link, which is then the caller's to close, or null until
     * {@link #deadline()}. Throws, and so ends the attempt, when no address is left.
     */
    public @Nullable Link poll(long now) throws IOException {
        if (state instanceof Idle) {
            begin(now);
        }
        takeAnswer();
        if (state instanceof Resolving resolving) {
            if (now < resolving.until()) {
                return null;
            }
            noteFirst(ProblemKind.DNS_TIMEOUT.with());
        }
        while (state instanceof Connecting || takeAddress()) {
            try {
                return connect(now);
            } catch (IOException e) {
                closeConnecting();
                noteFirst(explain(e));
            }
        }
        cancel();
        throw new ProblemException(failure != null ? failure : ProblemKind.FORBIDDEN_ADDRESS.with());
    }

    public long deadline() {
        return state instanceof Resolving resolving
                ? resolving.until()
                : state instanceof Connecting connecting ? connecting.until() : NEVER;
    }

    /** Returns how many addresses it has ever dialled. */
    public long dials() {
        return dials;
    }

    /** Returns the address being tried or last returned. */
    public @Nullable InetAddress address() {
        return current;
    }

    /** The last link led to the right peer, which ends the attempt. */
    public void succeeded() {
        lastGood = current;
        lookup = null;
        cancel();
    }

    /**
     * Lets the attempt go on, because the last link led nowhere. This cause is reported in preference to a failure to
     * connect elsewhere.
     */
    public void rejected(Problem why) {
        failure = why;
    }

    public void cancel() {
        closeConnecting();
        untried.clear();
        state = new Idle();
    }

    private void begin(long now) {
        tried.clear();
        current = null;
        takeAnswer();
        failure = null;
        lookup = host.resolve(endpoint.host());
        if (lastGood != null && !untried.contains(lastGood)) {
            untried.add(lastGood);
        }
        state = untried.isEmpty() ? new Resolving(now + Timers.LOOKUP_TIMEOUT_MILLIS) : new Resolved();
    }

    private void takeAnswer() {
        try {
            List<InetAddress> found = lookup == null ? null : lookup.result();
            if (found == null) {
                return;
            }
            enqueue(found);
        } catch (IOException e) {
            if (state instanceof Resolving) {
                noteFirst(ProblemKind.NAME_NOT_FOUND.with());
            }
        }
        lookup = null;
        state = state instanceof Resolving ? new Resolved() : state;
    }

    /**
     * Queues the address that worked first, and then IPv4 and IPv6 by turns, so that one dead family costs one
     * timeout.
     */
    private void enqueue(List<InetAddress> found) {
        List<InetAddress> left = new ArrayList<>(found);
        if (!endpoint.isLiteral() && left.removeIf(InetAddress::isAnyLocalAddress) && left.isEmpty()) {
            noteFirst(ProblemKind.NAME_BLOCKED.with());
        }
        if (left.remove(lastGood)) {
            left.add(0, lastGood);
        } else if (state instanceof Connecting && tried.remove(lastGood)) {
            // The endpoint seems to have moved, so its old address is not waited for now.
            closeConnecting();
        }
        left.removeAll(tried);
        untried.clear();
        while (!left.isEmpty() && untried.size() + tried.size() < MAX_ADDRESSES) {
            int next = 0;
            while (next < left.size() && isSameFamily(left.get(next), untried.peekLast())) {
                next++;
            }
            untried.add(left.remove(next % left.size()));
        }
        // An address that DNS no longer names is still tried last, because DNS can be wrong as well as down.
        if (lastGood != null && !tried.contains(lastGood) && !untried.contains(lastGood)) {
            untried.add(lastGood);
        }
    }

    private Problem explain(IOException e) {
        if (e instanceof ConnectException) {
            return ProblemKind.CONNECTION_REFUSED.with(endpoint.port());
        }
        return e instanceof ProblemException known ? known.problem() : ProblemKind.NO_ROUTE.with(Problem.of(e));
    }

    private static boolean isSameFamily(InetAddress one, @Nullable InetAddress other) {
        return other != null && one.getAddress().length == other.getAddress().length;
    }

    private boolean takeAddress() {
        do {
            current = untried.poll();
        } while (current != null && !allowed.test(current));
        dials += current == null ? 0 : 1;
        return current != null && tried.add(current);
    }

    private @Nullable Link connect(long now) throws IOException {
        Connecting connecting = state instanceof Connecting begun
                ? begun
                : new Connecting(
                        host.connect(new InetSocketAddress(current, endpoint.port()), purpose),
                        now + Timers.CONNECT_TIMEOUT_MILLIS);
        state = connecting;
        if (connecting.link().isConnected()) {
            state = new Resolved();
            return connecting.link();
        }
        if (now >= connecting.until()) {
            throw ProblemKind.CONNECT_TIMEOUT
                    .with(Format.duration(Timers.CONNECT_TIMEOUT_MILLIS))
                    .exception();
        }
        return null;
    }

    private void noteFirst(Problem why) {
        if (failure == null) {
            failure = why;
        }
    }

    private void closeConnecting() {
        if (state instanceof Connecting connecting) {
            connecting.link().close();
            state = new Resolved();
        }
    }
}
