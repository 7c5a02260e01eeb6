package tally.feeder.feed.relay;

import static tally.feeder.runtime.Millis.NEVER;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.feed.batch.Feedback;
import tally.feeder.feed.discovery.AddressScope;
import tally.feeder.feed.discovery.ChosenRelay;
import tally.feeder.feed.discovery.RelayCondition;
import tally.feeder.runtime.log.RateLimitedLog;

/** The relays that are being fed. It opens and closes them to match the choice that it is handed. */
public final class Relays {
    private final RelayContext context;
    /** All hinted relays share this log, so that a new relay does not bring a new allowance of lines. */
    private final RateLimitedLog hintedLog;

    private final List<Relay> all = new ArrayList<>();
    private long bytesOfFormer;
    private final Uplink uplink;
    private final Feedback feedback = new Feedback();

    /** {@code metered} says that the owner has set a budget. */
    public Relays(RelayContext context, boolean metered) {
        uplink = new Uplink(metered);
        this.context = context;
        hintedLog = new RateLimitedLog(context.host());
    }

    public void match(List<ChosenRelay> chosen, long now) {
        List<Relay> former = new ArrayList<>(all);
        all.clear();
        for (ChosenRelay choice : chosen) {
            all.add(takeOrOpen(choice, former));
        }
        for (Relay relay : former) {
            boolean failed = relay.condition().availability().compareTo(RelayCondition.Availability.UNPROVEN) > 0;
            hintedLog.info(relay.choice().subject() + (failed ? " is given up." : " is no longer needed."));
            relay.close(now);
            bytesOfFormer += relay.bytesSent();
        }
    }

    /**
     * Gives every relay a turn.
     *
     * @param pausedUntil the time before which the budget allows nothing new on the uplink
     * @param thinnedOutBytes the bytes that have been thinned out so far for a narrow uplink
     */
    public Feedback poll(long pausedUntil, long thinnedOutBytes, long now) {
        uplink.beginTurn(pausedUntil, thinnedOutBytes);
        feedback.deadline = NEVER;
        feedback.keepFrom = Long.MAX_VALUE;
        feedback.unreadFrom = context.backlog().next();
        feedback.owedBytes = 0;
        long widest = 0;
        for (int i = 0; i < all.size(); i++) {
            Relay relay = all.get(i);
            feedback.deadline = Math.min(feedback.deadline, relay.poll(now));
            BacklogCursor cursor = relay.cursor();
            if (uplink.isMetered() && !relay.isPlannedFor() && plannedFor() > 0) {
                // The other relays now get this relay's share of the budget, so nothing could pay for what is kept for
                // it.
                cursor.setArchives(false);
            }
            long needed = cursor.neededFrom(now);
            feedback.unreadFrom = Math.min(feedback.unreadFrom, needed);
            feedback.keepFrom = Math.min(feedback.keepFrom, cursor.keepsOldBatches() ? needed : Long.MAX_VALUE);
            feedback.owedBytes += cursor.owedBytes();
            widest = Math.max(widest, relay.uplinkRate());
        }
        // The widest uplink decides, so that one relay's narrow uplink never thins another's feed.
        feedback.uplinkRate = widest == UplinkGauge.WIDE ? 0 : widest;
        for (int i = 0; i < all.size() && feedback.uplinkRate > 0; i++) {
            all.get(i).feedIsThinnedTo(feedback.uplinkRate, now);
        }
        feedback.plannedRelays = plannedFor();
        feedback.chargedBytes = uplink.chargedBytes();
        return feedback;
    }

    /** Returns how many times each new batch will cross the uplink. */
    public int plannedFor() {
        int count = 0;
        for (int i = 0; i < all.size(); i++) {
            count += all.get(i).isPlannedFor() ? 1 : 0;
        }
        return count;
    }

    /** Returns whether a condition has changed since {@link #conditions()} was last called. */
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
    public void drain(long now) {
        all.forEach(relay -> relay.drain(now));
    }

    public boolean isClosed() {
        return all.stream().allMatch(Relay::isClosed);
    }

    public void close(long now) {
        all.forEach(relay -> relay.close(now));
    }

    /** Counts all that still waits as missed. Call it after {@link #close}. */
    public void giveUpBacklog() {
        all.forEach(relay -> relay.cursor().skipToNewest());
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

    private Relay takeOrOpen(ChosenRelay choice, List<Relay> former) {
        for (Relay relay : former) {
            if (relay.choice().relay().equals(choice.relay())) {
                former.remove(relay);
                relay.reassign(choice);
                return relay;
            }
        }
        RateLimitedLog log = choice.isNamed() ? new RateLimitedLog(context.host()) : hintedLog;
        return new Relay(context, uplink, choice, log, address -> mayDial(choice, address));
    }

    /** Checks a hinted relay's address. Two names can lead to one host, which shows only once they are resolved. */
    private boolean mayDial(ChosenRelay choice, InetAddress address) {
        AddressScope suggesterScope = choice.suggesterScope();
        return suggesterScope == null
                || (suggesterScope.mayName(address)
                        && all.stream()
                                .noneMatch(other -> !other.choice().isNamed()
                                        && !other.choice().relay().equals(choice.relay())
                                        && address.equals(other.inetAddress())));
    }
}
