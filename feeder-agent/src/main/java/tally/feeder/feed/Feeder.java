package tally.feeder.feed;

import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.slf4j.event.Level;
import tally.feeder.feed.batch.Backlog;
import tally.feeder.feed.batch.Feedback;
import tally.feeder.feed.batch.Sealer;
import tally.feeder.feed.discovery.ChosenRelay;
import tally.feeder.feed.discovery.Discovery;
import tally.feeder.feed.relay.ReceiverInfoIssuer;
import tally.feeder.feed.relay.RelayContext;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.relay.Relays;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.feed.source.PlaceWatch;
import tally.feeder.feed.source.Source;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.feed.status.FeederStatus;
import tally.feeder.feed.status.JournalSummary;
import tally.feeder.feed.thinning.Allowance;
import tally.feeder.feed.thinning.Budget;
import tally.feeder.runtime.Millis;
import tally.feeder.runtime.Version;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Part;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Identity;
import tally.feeder.wire.MultilaterationUse;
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
    private final PlaceWatch placeWatch;
    private final List<Source> sources = new ArrayList<>();
    private final ReceiverInfoIssuer issuer;
    private final Discovery discovery;
    private final Relays relays;
    private final JournalSummary summary;
    private List<ChosenRelay> chosen;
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
        budget = new Budget(settings.budget(), settings.relays().slots(), startedAt);
        backlog = new Backlog(
                host, budget.maxWaitingBytes() / settings.relays().named().size());
        allowance = new Allowance(host, settings.ceiling(), budget);
        sealer = new Sealer(host, identity, backlog, allowance);
        placeWatch = new PlaceWatch(host, settings.place(), sealer);
        for (SourceSetting source : settings.sources()) {
            sources.add(new Source(host, source, placeWatch));
        }
        issuer = new ReceiverInfoIssuer(host, identity, Version.SOFTWARE);
        discovery = new Discovery(host, settings.relays(), settings.hintsFile(), savedHints);
        relays = new Relays(
                new RelayContext(host, identity, backlog, issuer, discovery, settings.ceiling()), budget.isSet());
        chosen = discovery.firstChoice();
        relays.match(chosen, startedAt);

        summary = new JournalSummary(host, this::status);
    }

    /**
     * Takes one turn, in which data flows from the sources through the sealer to the relays. Returns when the next
     * turn is due.
     */
    @Override
    public long poll(long now) {
        boolean sealing = sealer.isDue(now);
        long deadline = NEVER;
        for (int i = 0; i < sources.size() && !stopping; i++) {
            deadline = Math.min(deadline, sources.get(i).poll(now, sealing));
        }

        sealer.setMultilaterates(
                MultilaterationUse.of(placeWatch.place(), clock().number()) == MultilaterationUse.USABLE);
        deadline = Math.min(deadline, sealer.poll(now));
        placeWatch.poll(now);
        issuer.poll(placeWatch.place(), clock(), chosen, now);
        Feedback feedback = relays.poll(budget.outOfDebtAt(), allowance.bytesRefusedByUplink(), now);
        sealer.adjustTo(feedback, now);
        deadline = Math.min(deadline, feedback.deadline);
        if (!stopping && (discovery.poll(now) || relays.conditionHasChanged())) {
            deadline = chooseRelays(now) ? now : deadline;
        }
        return Math.min(deadline, summary.poll(now));
    }

    /**
     * Drains the sources and seals. Then runs the loop, which must hold this feeder, while the relays take what is
     * left.
     */
    public void stop(EventLoop loop) {
        long now = host.now();
        for (Source source : sources) {
            source.finish(now);
        }
        stopping = true;
        sealer.finish(now);
        relays.drain(now);
        loop.runUntil(relays::isClosed, STOP_TIMEOUT_MILLIS);
        now = host.now();
        relays.close(now);
        StringBuilder unsent = new StringBuilder();
        for (RelayStatus relay : relays.statuses(now)) {
            if (relay.waitingBatches() > 0) {
                unsent.append(unsent.length() == 0 ? " Not sent: " : ", ")
                        .append(Format.count(relay.waitingReceptions()))
                        .append(" receptions to ")
                        .append(relay.address());
            }
        }
        relays.giveUpBacklog();
        host.log(
                unsent.length() == 0 ? Level.INFO : Level.WARN,
                "stopped after " + Format.duration(now - startedAt) + "; " + Format.bytes(relays.bytesSent()) + " sent."
                        + unsent);
    }

    public FeederStatus status() {
        long now = host.now();
        List<SourceStatus> ofSources = new ArrayList<>();
        long heard = 0;
        for (Source source : sources) {
            ofSources.add(source.status(now));
            heard += ofSources.get(ofSources.size() - 1).receptions();
        }
        List<RelayStatus> ofRelays = relays.statuses(now);
        Problem problem = placeWatch.problem() != null ? placeWatch.problem() : allowance.problem();
        long quietLimit = settings.sources().get(0).quietLimitMillis();
        return new FeederStatus(
                FeederStatus.stateOf(problem, ofSources, ofRelays),
                FeederStatus.summaryOf(problem, ofSources, ofRelays),
                Version.SOFTWARE,
                key,
                (now - startedAt) / SECOND,
                clock().label(),
                placeWatch.place(),
                settings.ceiling(),
                quietLimit == NEVER ? null : Long.valueOf(Millis.toSeconds(quietLimit)),
                problem,
                backlog.next(),
                allowance.dropped(Allowance.Cause.CEILING),
                allowance.dropped(Allowance.Cause.UPLINK),
                relays.bytesSent(),
                projected(relays.bytesSent(), backlog.streamBytes(), 30, now),
                budget.isSet() ? budgetUse(heard, now) : null,
                ofSources,
                ofRelays);
    }

    private FeederStatus.BudgetUse budgetUse(long heard, long now) {
        long kept = heard;
        for (Allowance.Cause cause : Allowance.Cause.values()) {
            kept -= allowance.dropped(cause);
        }
        // Savings let an hour cost more than its share, but a month can never cost more than the budget.
        long projected =
                Math.min(budget.bytesPerMonth(), projected(budget.charged(), allowance.costOfSealed(), 31, now));
        return new FeederStatus.BudgetUse(
                budget.bytesPerMonth(),
                budget.charged(),
                projected,
                allowance.dropped(Allowance.Cause.BUDGET),
                heard == 0 ? 1 : (double) Math.round(1000.0 * (double) kept / (double) heard) / 1000);
    }

    /**
     * Returns the upload for this many days at the average rate since the start, as if every relay had been sent all
     * that was sealed.
     */
    private long projected(long sentBytes, long sealedBytes, int days, long now) {
        long bytes = Math.max(sentBytes, Math.max(1, relays.plannedFor()) * sealedBytes);
        return Math.round((double) days * DAY * bytes / Math.max(SECOND, now - startedAt));
    }

    /** Returns whether the choice has changed, so that a new relay needs its first turn. */
    private boolean chooseRelays(long now) {
        List<ChosenRelay> before = chosen;
        chosen = discovery.choose(relays.conditions(), now);
        relays.match(chosen, now);
        return !chosen.equals(before);
    }

    /** Returns the clock of the first source, which is the 1090 MHz source if there is one. */
    private ClockClass clock() {
        return sources.get(0).clock();
    }
}
