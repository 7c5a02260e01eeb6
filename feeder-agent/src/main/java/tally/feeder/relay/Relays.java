package tally.feeder.relay;

import static tally.feeder.limit.Millis.NEVER;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.discovery.Choice;
import tally.feeder.discovery.RelayCondition;
import tally.feeder.discovery.Scope;
import tally.feeder.problem.RateLimitedLog;

/** The relays that are being fed. It opens and closes them to match the choice that it is handed. */
public final class Relays {
    private final RelayContext context;
    /** One log for all hinted relays, so that a new one does not bring a new allowance of lines. */
    private final RateLimitedLog hintedLog;

    private final List<Relay> all = new ArrayList<>();
    private long bytesOfFormer;
    private long lineRate;

    public Relays(RelayContext context) {
        this.context = context;
        hintedLog = new RateLimitedLog(context.host());
    }

    public void match(List<Choice> chosen, long now) {
        List<Relay> former = new ArrayList<>(all);
        all.clear();
        for (Choice choice : chosen) {
            all.add(takeOrOpen(choice, former));
        }
        for (Relay relay : former) {
            boolean failed = relay.condition().availability().compareTo(RelayCondition.Availability.UNPROVEN) > 0;
            hintedLog.info(relay.subject() + (failed ? " is given up." : " is no longer needed."));
            relay.close(now);
            bytesOfFormer += relay.bytesSent();
        }
    }

    public long poll(long now) {
        long deadline = NEVER;
        long neededFrom = Long.MAX_VALUE;
        long unreadFrom = context.backlog().next();
        long owedBytes = 0;
        lineRate = 0;
        for (int i = 0; i < all.size(); i++) {
            Relay relay = all.get(i);
            deadline = Math.min(deadline, relay.poll(now));
            long needed = relay.cursor().neededFrom(now);
            unreadFrom = Math.min(unreadFrom, needed);
            neededFrom = relay.cursor().archives() ? Math.min(neededFrom, needed) : neededFrom;
            owedBytes += relay.cursor().owedBytes();
            lineRate = Math.max(lineRate, relay.lineRate());
        }
        context.backlog().keepFrom(neededFrom);
        context.backlog().releaseBefore(unreadFrom);
        context.budget().setOwed(owedBytes);
        lineRate = lineRate == LineGauge.WIDE ? 0 : lineRate;
        for (int i = 0; i < all.size() && lineRate > 0; i++) {
            all.get(i).feedIsThinnedTo(lineRate, now);
        }
        return deadline;
    }

    /** The bytes a second that the widest line carries, or 0 unless all are too narrow. So one never thins another's feed. */
    public long lineRate() {
        return lineRate;
    }

    /** How many times each new batch will cross the line. */
    public int plannedFor() {
        int count = 0;
        for (int i = 0; i < all.size(); i++) {
            count += all.get(i).isPlannedFor() ? 1 : 0;
        }
        return count;
    }

    /** Whether a condition has changed since {@link #conditions()} was last called. */
    public boolean conditionHasChanged() {
        boolean changed = false;
        for (int i = 0; i < all.size(); i++) {
            changed |= all.get(i).conditionHasChanged();
        }
        return changed;
    }

    public List<RelayCondition> conditions() {
        List<RelayCondition> conditions = new ArrayList<>();
        all.forEach(relay -> conditions.add(relay.condition()));
        return conditions;
    }

    /** From now on, send what is left and hang up. */
    public void drain() {
        all.forEach(Relay::drain);
    }

    public boolean isClosed() {
        return all.stream().allMatch(Relay::isClosed);
    }

    public void close(long now) {
        all.forEach(relay -> relay.close(now));
    }

    public long bytesSent() {
        long total = bytesOfFormer;
        for (Relay relay : all) {
            total += relay.bytesSent();
        }
        return total;
    }

    public List<RelayStatus> statuses(long now) {
        List<RelayStatus> statuses = new ArrayList<>();
        all.forEach(relay -> statuses.add(relay.status(now)));
        return statuses;
    }

    private Relay takeOrOpen(Choice choice, List<Relay> former) {
        for (Relay relay : former) {
            if (relay.choice().relay().equals(choice.relay())) {
                former.remove(relay);
                relay.reassign(choice);
                return relay;
            }
        }
        RateLimitedLog log = choice.isNamed() ? new RateLimitedLog(context.host()) : hintedLog;
        return new Relay(context, choice, log, address -> mayDial(choice, address));
    }

    /** Two names can lead to one host, which only shows now. */
    private boolean mayDial(Choice choice, InetAddress address) {
        Scope suggesterScope = choice.suggesterScope();
        return suggesterScope == null
                || (suggesterScope.mayName(address)
                        && all.stream()
                                .noneMatch(other -> !other.choice().isNamed()
                                        && !other.choice().relay().equals(choice.relay())
                                        && address.equals(other.inetAddress())));
    }
}
