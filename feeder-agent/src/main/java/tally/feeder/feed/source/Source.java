package tally.feeder.feed.source;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.ForeignStream;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.beast.StreamFormat;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.runtime.Backoff;
import tally.feeder.runtime.Millis;
import tally.feeder.runtime.RateMeter;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.log.StateLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;

/** Keeps one receiver open for ever, reads it at a pace that follows its traffic, and says how it is doing. */
public final class Source {
    private static final int READ_BYTES = 64 * 1024;

    /**
     * This limit keeps one turn short, so that a flood delays nothing else. It covers all that the kernel can have
     * kept.
     */
    private static final int MAX_READS = 8;

    /** This is a quarter of what the socket holds, which leaves room for traffic to quadruple between two reads. */
    private static final long BYTES_PER_VISIT = 48 * 1024;

    private static final long FIRST_PACE_MILLIS = 20;
    /** Receptions carry their own time and leave once a second, so one read just before each batch can be enough. */
    private static final long MAX_PACE_MILLIS = SECOND;

    /** This pace applies while a source is still being found, or while its receptions are stamped as they are read. */
    private static final long PROMPT_PACE_MILLIS = 250;

    private static final long MAX_RETRY_MILLIS = 10 * SECOND;

    private sealed interface State {}

    /** The source waits for its next try, or is being opened. */
    private record Closed() implements State {}

    private record Open(Link link, StreamDecoder decoder, StreamHealth health) implements State {}

    private final SourceSetting setting;
    private final Host host;
    private final long startedAt;
    private final Transport transport;
    private final ReceptionFilter filter;
    private final StateLog log;
    private final RateMeter rate;
    private final ByteBuffer buffer = ByteBuffer.allocate(READ_BYTES);
    private State state = new Closed();
    private long visitedAt;
    private long staleUntil = LONG_AGO;
    private long pace;
    private long dueAt;
    private final Backoff backoff = new Backoff();
    private boolean working;
    private @Nullable Problem problem;

    public Source(Host host, SourceSetting setting, ReceptionConsumer consumer) {
        this.setting = setting;
        this.host = host;
        startedAt = host.now();
        log = new StateLog(setting.subject(), new RateLimitedLog(host));
        Endpoint endpoint = setting.endpoint();
        transport = endpoint == null
                ? new SerialTransport(host, setting.address(), setting.baud())
                : new TcpTransport(host, endpoint, setting);
        filter = new ReceptionFilter(host, setting, consumer);
        dueAt = host.now();
        rate = new RateMeter(dueAt);
    }

    /** With {@code drain}, reads now whatever the pace, because a batch is about to be sealed. */
    public long poll(long now, boolean drain) {
        log.poll(now);
        rate.sample(filter.receptions(), now);
        try {
            if (state instanceof Closed && (now < dueAt || !open(now))) {
                return now < dueAt ? dueAt : transport.deadline();
            }
            if (state instanceof Open open && (drain || now >= dueAt)) {
                read(open, drain, now);
                transport.afterRead(open.health(), filter, now);
                review(open.health(), now);
            }
        } catch (IOException e) {
            fail(Problem.of(e), now);
        }
        return dueAt;
    }

    /**
     * Reads what is left, and closes. A failure now is no news: the serial library closes its ports as the process
     * ends.
     */
    public void finish(long now) {
        try {
            if (state instanceof Open open) {
                read(open, true, now);
            }
        } catch (IOException e) {
            // Everything that was read before the failure has been passed on.
        }
        close();
    }

    public void close() {
        transport.cancel();
        if (state instanceof Open open) {
            open.link().close();
            open.decoder().end();
            state = new Closed();
        }
    }

    public ClockClass clock() {
        return filter.clock();
    }

    /** Returns whether its receptions carry no time. */
    public boolean isUntimed() {
        return filter.isUntimed();
    }

    public SourceStatus status(long now) {
        long quiet = now - filter.receivedAt();
        SourceStatus.State shown = problem == null ? SourceStatus.State.CONNECTING : SourceStatus.State.FAILING;
        if (working) {
            shown = quiet < MINUTE ? SourceStatus.State.RECEIVING : SourceStatus.State.QUIET;
        }
        StreamFormat format = filter.format();
        return new SourceStatus(
                setting.name(),
                setting.address(),
                shown,
                problem,
                format == null ? null : format.label(),
                filter.receptions(),
                rate.perSecond(filter.receptions(), now),
                filter.receptions() == 0 ? null : Long.valueOf(Millis.toSeconds(quiet)),
                filter.leftOutCounts());
    }

    private boolean open(long now) throws IOException {
        Link link = transport.open(filter, now);
        if (link != null) {
            state = new Open(
                    link,
                    new StreamDecoder(filter, setting.endpoint() != null),
                    new StreamHealth(now, working || hasProblem(ProblemKind.NO_RECEPTIONS)));
            filter.opened(now);
            visitedAt = now;
            pace = FIRST_PACE_MILLIS;
        }
        return link != null;
    }

    private void read(Open open, boolean sealing, long now) throws IOException {
        long total = 0;
        int count = READ_BYTES;
        // Reading on until nothing comes also finds an end of the stream that stands behind the last bytes.
        for (int reads = 0; count > 0 && reads < MAX_READS; reads++) {
            count = open.link().read(buffer.clear());
            total += count;
            decode(open, count, sealing || (total == 0 && transport.isSearching()), now);
        }
        filter.afterRead();
        if (now - visitedAt > Timers.MAX_BATCH_AGE_MILLIS && total >= READ_BYTES) {
            // The socket was probably full, so more that is just as old waits at the sender.
            staleUntil = now + SECOND;
        }
        long fitting = BYTES_PER_VISIT * Math.max(1, now - visitedAt) / Math.max(1, total);
        long slowest = working && !filter.stampsTime() ? MAX_PACE_MILLIS : PROMPT_PACE_MILLIS;
        pace = Math.max(1, Math.min(slowest, Math.min(2 * pace, fitting)));
        visitedAt = now;
        dueAt = count == READ_BYTES ? now : now + pace;
    }

    private void decode(Open open, int count, boolean flushIfLast, long now) throws IOException {
        // The clock is read afresh, because the process can be paused in the middle of a turn.
        filter.beforeRead(now, now < staleUntil ? NEVER : host.now() - visitedAt);
        long validBefore = filter.validCount();
        open.decoder().decode(buffer.array(), 0, count);
        if (count == 0 && flushIfLast) {
            open.decoder().flush();
        }
        open.health().read(count, filter.validCount() != validBefore, now);
        ForeignStream foreign = open.decoder().foreign();
        if (foreign != null) {
            throw ProblemKind.WRONG_FORMAT
                    .with(foreign.description(), setting.portAdvice())
                    .exception();
        }
    }

    private @Nullable Problem diagnose(StreamHealth health, boolean linkWorks, long now) {
        if (health.isNoise(now)) {
            return transport.noise();
        }
        Problem streamProblem = health.isValid() ? filter.streamProblem() : null;
        if (streamProblem != null) {
            return streamProblem;
        } else if (!linkWorks) {
            return health.isOverdue(now) ? transport.silence() : null;
        }
        boolean deaf = now - Math.max(startedAt, filter.receivedAt()) >= setting.quietLimitMillis();
        return deaf ? ProblemKind.NO_RECEPTIONS.with(Format.duration(setting.quietLimitMillis())) : null;
    }

    private boolean hasProblem(ProblemKind kind) {
        return problem != null && problem.kind() == kind;
    }

    private void review(StreamHealth health, long now) {
        boolean linkWorks = transport.works(health, filter, now);
        Problem found = diagnose(health, linkWorks, now);
        boolean works = found == null && linkWorks;
        if (works && !working) {
            StreamFormat format = filter.format();
            log.good("connected" + transport.detail() + (format == null ? "" : ", receiving " + format.label()) + ".");
            problem = null;
        } else if (found != null && !found.equals(problem)) {
            log.bad(found, "Still listening.");
            problem = found;
        }
        working = works;
        if (health.isValid()) {
            backoff.reset();
        }
    }

    private void fail(Problem why, long now) {
        close();
        if (why.kind() == ProblemKind.NO_HEARTBEAT && !filter.hasSentHeartbeats()) {
            // Silence is no fault in such a source. A new connection only makes sure that it is still there.
            dueAt = now;
            return;
        }
        working = false;
        problem = why;
        log.bad(why, "Trying again every 1 to 10 s.");
        dueAt = now + (why.kind() == ProblemKind.WRONG_FORMAT ? MAX_RETRY_MILLIS : backoff.nextWait(MAX_RETRY_MILLIS));
    }
}
