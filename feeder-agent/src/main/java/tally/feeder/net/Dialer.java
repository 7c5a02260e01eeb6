package tally.feeder.net;

import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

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
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.host.Pending;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemException;
import tally.feeder.problem.ProblemKind;
import tally.feeder.wire.Endpoint;

/** Finds a way to an endpoint: looks its name up at every attempt, and tries each of its addresses in turn. */
public final class Dialer {
    private static final long CONNECT_TIMEOUT_MILLIS = 10 * SECOND;
    private static final long LOOKUP_TIMEOUT_MILLIS = 30 * SECOND;

    /** With an address that worked before, a slow resolver is not worth the backlog's seconds. */
    private static final long LOOKUP_WITH_FALLBACK_MILLIS = 2 * SECOND;

    private static final int MAX_ADDRESSES = 16;

    private sealed interface State {}

    private record Idle() implements State {}

    private record Resolving(Pending<List<InetAddress>> lookup, long until) implements State {}

    /** Between addresses, or the caller is trying the link that it was given. */
    private record Resolved() implements State {}

    private record Connecting(Link link, long until) implements State {}

    private final Host host;
    private final Endpoint endpoint;
    private final Link.Purpose purpose;
    private final Predicate<InetAddress> allowed;
    private final Deque<InetAddress> untried = new ArrayDeque<>();
    private State state = new Idle();
    private long lookupTimeout = LOOKUP_TIMEOUT_MILLIS;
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
            failure = null;
            state = new Resolving(host.resolve(endpoint.host()), now + lookupTimeout);
        }
        if (state instanceof Resolving resolving && !finishLookup(resolving, now)) {
            return null;
        }
        while (state instanceof Connecting || takeAddress()) {
            try {
                return connect(now);
            } catch (IOException e) {
                closeConnecting();
                noteFirst(
                        e instanceof ConnectException
                                ? ProblemKind.CONNECTION_REFUSED.with(endpoint.port())
                                : Problem.of(e));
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

    /** The address being tried or last returned. */
    public @Nullable InetAddress address() {
        return current;
    }

    /** The last link led to the right peer, which ends the attempt. */
    public void succeeded() {
        lastGood = current;
        lookupTimeout = LOOKUP_WITH_FALLBACK_MILLIS;
        cancel();
    }

    /** The last link led nowhere, so the attempt goes on. This says more than a failure to connect elsewhere. */
    public void rejected(Problem why) {
        failure = why;
    }

    public void cancel() {
        closeConnecting();
        untried.clear();
        state = new Idle();
    }

    private boolean finishLookup(Resolving resolving, long now) {
        try {
            List<InetAddress> found = resolving.lookup().result();
            if (found != null) {
                enqueue(found);
            } else if (now < resolving.until()) {
                return false;
            } else {
                // If the last good address fails too, a slow resolver gets its time to say that the endpoint moved.
                lookupTimeout = LOOKUP_TIMEOUT_MILLIS;
                noteFirst(ProblemKind.DNS_TIMEOUT.with());
            }
        } catch (IOException e) {
            noteFirst(ProblemKind.NAME_NOT_FOUND.with());
        }
        // Last in line if DNS no longer names it, for DNS can be wrong as well as down.
        if (lastGood != null && !untried.contains(lastGood)) {
            untried.add(lastGood);
        }
        state = new Resolved();
        return true;
    }

    /** The address that worked first, then IPv4 and IPv6 by turns, so that one dead family costs one timeout. */
    private void enqueue(List<InetAddress> found) {
        List<InetAddress> left = new ArrayList<>(found);
        if (left.remove(lastGood)) {
            left.add(0, lastGood);
        }
        while (!left.isEmpty() && untried.size() < MAX_ADDRESSES) {
            int next = 0;
            while (next < left.size() && isSameFamily(left.get(next), untried.peekLast())) {
                next++;
            }
            untried.add(left.remove(next % left.size()));
        }
    }

    private static boolean isSameFamily(InetAddress one, @Nullable InetAddress other) {
        return other != null && one.getAddress().length == other.getAddress().length;
    }

    private boolean takeAddress() {
        do {
            current = untried.poll();
        } while (current != null && !allowed.test(current));
        return current != null;
    }

    private @Nullable Link connect(long now) throws IOException {
        Connecting connecting = state instanceof Connecting begun
                ? begun
                : new Connecting(
                        host.connect(new InetSocketAddress(current, endpoint.port()), purpose),
                        now + CONNECT_TIMEOUT_MILLIS);
        state = connecting;
        if (connecting.link().isConnected()) {
            state = new Resolved();
            return connecting.link();
        }
        if (now >= connecting.until()) {
            throw ProblemKind.CONNECT_TIMEOUT
                    .with(Format.duration(CONNECT_TIMEOUT_MILLIS))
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
