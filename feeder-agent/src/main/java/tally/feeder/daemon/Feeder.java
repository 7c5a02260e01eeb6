package tally.feeder.daemon;

import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.slf4j.event.Level;
import tally.feeder.batch.Allowance;
import tally.feeder.batch.Backlog;
import tally.feeder.batch.Budget;
import tally.feeder.batch.Sealer;
import tally.feeder.discovery.Choice;
import tally.feeder.discovery.Discovery;
import tally.feeder.loop.EventLoop;
import tally.feeder.loop.Host;
import tally.feeder.loop.Part;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.relay.ReceiverInfoIssuer;
import tally.feeder.relay.RelayContext;
import tally.feeder.relay.RelayReport;
import tally.feeder.relay.Relays;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.SourceSetting;
import tally.feeder.source.Source;
import tally.feeder.source.SourceReport;
import tally.feeder.status.Report;
import tally.feeder.status.Summary;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;

/** The whole feeder. One thread owns all of its state, and nothing in it blocks. */
public final class Feeder implements Part {
    /** The process has promised to be gone 3 s after SIGTERM. */
    private static final long STOP_TIMEOUT_MILLIS = 2 * SECOND;

    private final Host host;
    private final FeederSettings settings;
    private final PublicKey key;
    private final long startedAt;
    private final Backlog backlog;
    private final Budget budget;
    private final Allowance allowance;
    private final Sealer sealer;
    private final List<Source> sources = new ArrayList<>();
    private final ReceiverInfoIssuer issuer;
    private final Discovery discovery;
    private final Relays relays;
    private final Summary summary;
    private List<Choice> chosen;
    private boolean stopping;

    /** Opens nothing yet. {@code savedHints} is the content of the hints file, or empty. */
    public Feeder(Host host, FeederSettings settings, Identity identity, String savedHints) {
        this.host = host;
        this.settings = settings;
        key = identity.publicKey();
        startedAt = host.now();
        host.log(
                Level.INFO,
                Version.SOFTWARE + " starts with key " + key
                        + (settings.place() == null ? " and sends no place." : " and sends its place."));
        if (settings.placeholder()) {
            new RateLimitedLog(host).trouble(ProblemKind.PLACEHOLDER.with(), "");
        }
        budget = new Budget(settings.budget(), startedAt);
        backlog = new Backlog(
                host, budget.maxWaitingBytes() / settings.relays().named().size());
        allowance = new Allowance(host, settings.ceiling(), budget);
        sealer = new Sealer(host, identity, backlog, allowance);
        for (SourceSetting source : settings.sources()) {
            sources.add(new Source(host, source, sealer));
        }
        issuer = new ReceiverInfoIssuer(host, identity, settings.place(), Version.SOFTWARE);
        discovery = new Discovery(host, settings.relays(), settings.hintsFile(), savedHints);
        relays = new Relays(new RelayContext(host, identity, backlog, issuer, discovery, settings.ceiling(), budget));
        chosen = discovery.firstChoice();
        relays.match(chosen, startedAt);

        summary = new Summary(host, this::report);
    }

    /** One turn: data flows from the sources through the sealer to the relays. Returns when the next is due. */
    @Override
    public long poll(long now) {
        boolean sealing = sealer.isDue(now);
        long deadline = NEVER;
        for (int i = 0; i < sources.size() && !stopping; i++) {
            deadline = Math.min(deadline, sources.get(i).poll(now, sealing));
        }
        allowance.planFor(relays.plannedFor());
        deadline = Math.min(deadline, sealer.poll(now));
        issuer.poll(clock(), chosen, now);
        deadline = Math.min(deadline, relays.poll(now));
        allowance.limitLineTo(relays.lineRate(), now);
        if (!stopping && (discovery.poll(now) || relays.hasNews())) {
            deadline = chooseRelays(now) ? now : deadline;
        }
        return Math.min(deadline, summary.poll(now));
    }

    /** Drains the sources, seals, and runs the loop that it is a part of while the relays take what is left. */
    public void stop(EventLoop loop) {
        long now = host.now();
        for (Source source : sources) {
            source.finish(now);
        }
        stopping = true;
        sealer.finish(now);
        relays.drain();
        loop.runUntil(relays::isClosed, STOP_TIMEOUT_MILLIS);
        now = host.now();
        relays.close(now);
        StringBuilder unsent = new StringBuilder();
        for (RelayReport relay : relays.report(now)) {
            if (relay.waiting().batches() > 0) {
                unsent.append(unsent.length() == 0 ? " Not sent: " : ", ")
                        .append(Format.count(relay.waiting().receptions()))
                        .append(" receptions to ")
                        .append(relay.address().endpoint());
            }
        }
        host.log(
                unsent.length() == 0 ? Level.INFO : Level.WARN,
                "stopped after " + Format.duration(now - startedAt) + "; " + Format.bytes(relays.bytesSent()) + " sent."
                        + unsent);
    }

    public Report report() {
        long now = host.now();
        List<SourceReport> sourceReports = new ArrayList<>();
        for (Source source : sources) {
            sourceReports.add(source.report(now));
        }
        int copies = Math.max(1, relays.plannedFor());
        return new Report(
                Version.SOFTWARE,
                key,
                settings,
                now - startedAt,
                clock(),
                backlog.next(),
                allowance.dropped(Allowance.Cause.CEILING),
                allowance.dropped(Allowance.Cause.LINE),
                allowance.problem(),
                budget.isSet()
                        ? new Report.BudgetUse(
                                budget.bytesPerMonth(),
                                budget.charged(),
                                Math.max(budget.charged(), copies * allowance.costOfSealed()),
                                allowance.dropped(Allowance.Cause.BUDGET))
                        : null,
                relays.bytesSent(),
                Math.max(relays.bytesSent(), copies * backlog.streamBytes()),
                sourceReports,
                relays.report(now));
    }

    /** Returns whether the choice has changed, so that a new relay needs its first turn. */
    private boolean chooseRelays(long now) {
        List<Choice> before = chosen;
        chosen = discovery.choose(relays.standings(), now);
        relays.match(chosen, now);
        return !chosen.equals(before);
    }

    /** The 1090 MHz source comes first, if there is one. */
    private ClockClass clock() {
        return sources.get(0).clock();
    }
}
