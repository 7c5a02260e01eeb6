package tally.feeder.source;

import static java.util.Objects.requireNonNull;
import static tally.feeder.host.Millis.MINUTE;
import static tally.feeder.host.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import tally.feeder.batch.Outlet;
import tally.feeder.beast.ForeignStream;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.beast.StreamFormat;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.settings.SourceSetting;
import tally.feeder.status.Journal;
import tally.feeder.status.SourceReport;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;

/** Keeps one receiver open for ever, reads it at a pace that follows its traffic, and says how it is doing. */
public final class Source {
    private static final int READ_BYTES = 64 * 1024;

    /** Bounds one turn, so that a flood delays nothing else. It covers all that the kernel can have kept. */
    private static final int MOST_READS = 8;

    /** A quarter of what the socket holds, which leaves room for traffic to quadruple between two reads. */
    private static final long BYTES_PER_VISIT = 48 * 1024;

    private static final long FIRST_PACE_MILLIS = 20;
    /** Receptions carry their own time and leave once a second, so one read just before each batch can be enough. */
    private static final long SLOWEST_PACE_MILLIS = SECOND;

    /** While a source is still being found, or its receptions are stamped as they are read. */
    private static final long ATTENTIVE_PACE_MILLIS = 250;

    private static final long LONGEST_RETRY_MILLIS = 10 * SECOND;

    private final SourceSetting setting;
    private final String subject;
    private final String rightPort;
    private final Inlet inlet;
    private final Intake intake;
    private final Journal journal;
    private final Rate rate;
    private final ByteBuffer buffer = ByteBuffer.allocate(READ_BYTES);
    private @Nullable Link link;
    private StreamDecoder decoder;
    private Signs signs;
    private long visitedAt;
    private long pace;
    private long dueAt;
    private long retryMillis = SECOND;
    private boolean working;
    private @Nullable String problem;

    public Source(Host host, SourceSetting setting, Outlet outlet) {
        this.setting = setting;
        subject = setting.name() + " " + setting.address();
        rightPort = setting.uat()
                ? "dump978's raw port, 30978 (a 1090 MHz decoder's 30005 goes under source)"
                : "the decoder's BEAST port, 30005";
        journal = new Journal(host);
        Endpoint endpoint = setting.endpoint();
        inlet = endpoint == null
                ? new SerialInlet(host, setting.address(), setting.baud())
                : new TcpInlet(host, endpoint, rightPort);
        Timebase timebase = new Timebase(subject, endpoint == null, setting.clock(), outlet, new Journal(host));
        intake = new Intake(host, outlet, setting.uat() ? null : timebase);
        decoder = new StreamDecoder(intake, false);
        dueAt = host.now();
        signs = new Signs(dueAt);
        rate = new Rate(dueAt);
    }

    /** With {@code drain}, reads now whatever the pace, because a batch is about to be sealed. */
    public long poll(long now, boolean drain) {
        rate.sample(intake.receptions(), now);
        try {
            if (link == null && (now < dueAt || !open(now))) {
                return now < dueAt ? dueAt : inlet.deadline();
            }
            if (drain || now >= dueAt) {
                read(requireNonNull(link), now);
                inlet.tend(signs, intake, now);
                review(now);
            }
        } catch (IOException e) {
            fail(String.valueOf(e.getMessage()), now);
        }
        return dueAt;
    }

    public void close() {
        inlet.cancel();
        if (link != null) {
            link.close();
            link = null;
            decoder.end();
        }
    }

    public ClockClass clock() {
        return intake.clock();
    }

    public SourceReport report(long now) {
        long quiet = now - intake.receivedAt();
        SourceReport.State state;
        if (working) {
            state = quiet < MINUTE ? SourceReport.State.RECEIVING : SourceReport.State.QUIET;
        } else {
            state = problem == null ? SourceReport.State.CONNECTING : SourceReport.State.FAILING;
        }
        StreamFormat format = intake.format();
        return new SourceReport(
                setting.name(),
                setting.address(),
                state,
                problem,
                format == null ? null : format.label(),
                intake.receptions(),
                rate.perSecond(intake.receptions(), now),
                intake.receptions() == 0 ? null : Long.valueOf(quiet),
                intake.leftOutCounts());
    }

    private boolean open(long now) throws IOException {
        link = inlet.open(now);
        if (link != null) {
            decoder = new StreamDecoder(intake, setting.endpoint() != null);
            signs = new Signs(now);
            intake.opened(now);
            visitedAt = now;
            pace = FIRST_PACE_MILLIS;
        }
        return link != null;
    }

    private void read(Link from, long now) throws IOException {
        intake.beforeRead(now);
        long total = 0;
        int count = READ_BYTES;
        // Reading on until nothing comes also finds an end of the stream that stands behind the last bytes.
        for (int reads = 0; count > 0 && reads < MOST_READS; reads++) {
            count = from.read(buffer.clear());
            long senseBefore = intake.sense();
            decoder.decode(buffer.array(), 0, count);
            signs.read(count, intake.sense() != senseBefore, now);
            total += count;
        }
        intake.afterRead();
        ForeignStream foreign = decoder.foreign();
        if (foreign != null) {
            retryMillis = LONGEST_RETRY_MILLIS;
            throw new IOException("it sends " + foreign.description() + ", not receptions; use " + rightPort);
        }
        long fitting = BYTES_PER_VISIT * Math.max(1, now - visitedAt) / Math.max(1, total);
        long slowest = working && !intake.stampsTime() ? SLOWEST_PACE_MILLIS : ATTENTIVE_PACE_MILLIS;
        pace = Math.max(1, Math.min(slowest, Math.min(2 * pace, fitting)));
        visitedAt = now;
        dueAt = count == READ_BYTES ? now : now + pace;
    }

    private void review(long now) {
        String found = signs.isNoise(now) ? inlet.noiseAdvice() : intake.objection();
        boolean works = found == null && inlet.works(signs, intake, now);
        if (found == null && !works && signs.isOverdue(now)) {
            found = inlet.silenceAdvice();
        }
        if (works && !working) {
            StreamFormat format = intake.format();
            journal.recovered(subject + ": connected" + inlet.detail()
                    + (format == null ? "" : ", receiving " + format.label()) + ".");
            problem = null;
        } else if (found != null && !found.equals(problem)) {
            journal.trouble(subject + ": " + found, "Still listening.");
            problem = found;
        }
        working = works;
        retryMillis = signs.makesSense() ? SECOND : retryMillis;
    }

    private void fail(String why, long now) {
        close();
        working = false;
        problem = why;
        journal.trouble(subject + ": " + why, "Trying again every 1 to 10 s.");
        dueAt = now + retryMillis;
        retryMillis = Math.min(LONGEST_RETRY_MILLIS, 2 * retryMillis);
    }
}
