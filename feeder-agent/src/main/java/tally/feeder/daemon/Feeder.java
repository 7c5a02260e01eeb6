package tally.feeder.daemon;

import static tally.feeder.limit.Millis.DAY;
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
import tally.feeder.limit.Millis;
import tally.feeder.loop.EventLoop;
import tally.feeder.loop.Host;
import tally.feeder.loop.Part;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.relay.ReceiverInfoIssuer;
import tally.feeder.relay.RelayContext;
import tally.feeder.relay.RelayStatus;
import tally.feeder.relay.Relays;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.SourceSetting;
import tally.feeder.source.PlaceWatch;
import tally.feeder.source.Source;
import tally.feeder.source.SourceStatus;
import tally.feeder.status.FeederStatus;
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
    private final PlaceWatch placeWatch;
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
        relays = new Relays(new RelayContext(host, identity, backlog, issuer, discovery, settings.ceiling(), budget));
        chosen = discovery.firstChoice();
        relays.match(chosen, startedAt);

        summary = new Summary(host, this::status);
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
        placeWatch.poll(now);
        issuer.poll(placeWatch.place(), clock(), chosen, now);
        deadline = Math.min(deadline, relays.poll(now));
        allowance.limitLineTo(relays.lineRate(), now);
        if (!stopping && (discovery.poll(now) || relays.conditionHasChanged())) {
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
        for (RelayStatus relay : relays.statuses(now)) {
            if (relay.waitingBatches() > 0) {
                unsent.append(unsent.length() == 0 ? " Not sent: " : ", ")
                        .append(Format.count(relay.waitingReceptions()))
                        .append(" receptions to ")
                        .append(relay.address());
            }
        }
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
                allowance.dropped(Allowance.Cause.LINE),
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
        // Savings let an hour cost more than its share, which a month cannot.
        long projected =
                Math.min(budget.bytesPerMonth(), projected(budget.charged(), allowance.costOfSealed(), 31, now));
        return new FeederStatus.BudgetUse(
                budget.bytesPerMonth(),
                budget.charged(),
                projected,
                allowance.dropped(Allowance.Cause.BUDGET),
                heard == 0 ? 1 : (double) Math.round(1000.0 * (double) kept / (double) heard) / 1000);
    }

    /** At the average rate since the start, as if every relay had been sent all that was sealed. */
    private long projected(long sentBytes, long sealedBytes, int days, long now) {
        long bytes = Math.max(sentBytes, Math.max(1, relays.plannedFor()) * sealedBytes);
        return Math.round((double) days * DAY * bytes / Math.max(SECOND, now - startedAt));
    }

    /** Returns whether the choice has changed, so that a new relay needs its first turn. */
    private boolean chooseRelays(long now) {
        List<Choice> before = chosen;
        chosen = discovery.choose(relays.conditions(), now);
        relays.match(chosen, now);
        return !chosen.equals(before);
    }

    /** The 1090 MHz source comes first, if there is one. */
    private ClockClass clock() {
        return sources.get(0).clock();
    }
}
