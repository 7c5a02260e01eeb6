package tally.feeder.feed.thinning;

import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.LogOutput;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;

/**
 * How many observation bytes may be sealed: the least that the budget, the ceiling and the uplink allow. It counts
 * each dropped reception under its cause.
 */
public final class Allowance {
    static final long UNLIMITED = Long.MAX_VALUE;

    /** The three limits. If two allow the same, the first is the cause of a drop. */
    public enum Cause {
        BUDGET,
        CEILING,
        UPLINK
    }

    private static final Cause[] CAUSES = Cause.values();

    private final Budget budget;
    private final BudgetPlan plan;

    /** The owner's guard against a runaway source. It is two seconds deep. */
    private final TokenBucket ceiling;

    /** What a narrow uplink carries. It saves up next to nothing, since a burst would only queue. */
    private final TokenBucket uplink;

    private final long[] dropped = new long[CAUSES.length];
    private final ThinningFault overCeiling;
    private final ThinningFault narrowUplink;
    private long uplinkRate;
    private long costOfSealed;
    private long refusedByUplink;

    /** {@code ceilingRate} is in observation bytes a second. */
    public Allowance(LogOutput output, long ceilingRate, Budget budget) {
        this.budget = budget;
        plan = new BudgetPlan(budget, output.now());
        ceiling = new TokenBucket(ceilingRate, 2 * ceilingRate, output.now());
        uplink = new TokenBucket(1, 0, output.now());
        overCeiling = new ThinningFault(output, "ceiling", ProblemKind.OVER_CEILING.with(Format.count(ceilingRate)));
        narrowUplink = new ThinningFault(output, "line", ProblemKind.NARROW_LINE.with());
    }

    /** Charges the budget up to this total, and sets aside what the waiting batches will cost. */
    public void settle(long chargedBytes, long owedBytes, long now) {
        budget.charge(chargedBytes - budget.charged(), now);
        plan.setAside(owedBytes);
    }

    /** Plans for this many copies of each batch, on an uplink that carries this rate. A rate of 0 is wide enough. */
    public void planFor(int relays, long bytesPerSecond, long now) {
        plan.planFor(relays);
        if (bytesPerSecond > 0 && bytesPerSecond != uplinkRate) {
            uplink.change(bytesPerSecond, bytesPerSecond + bytesPerSecond / 8, now);
        }
        uplinkRate = bytesPerSecond;
    }

    /** Returns the number of receptions that this limit has refused. */
    public long dropped(Cause cause) {
        return dropped[cause.ordinal()];
    }

    /** Returns what all batches so far cost on the uplink, for one relay. */
    public long costOfSealed() {
        return costOfSealed;
    }

    /** Returns the observation bytes that would have been sealed so far if the uplink had been wide enough. */
    public long bytesRefusedByUplink() {
        return refusedByUplink;
    }

    /** Returns null unless the ceiling or the uplink has dropped something in the last minute. */
    public @Nullable Problem problem() {
        return narrowUplink.problem() != null ? narrowUplink.problem() : overCeiling.problem();
    }

    /** Returns the most that may be sealed now if that makes thinning unnecessary. */
    public long burstBytes(long now) {
        return Math.min(
                plan.burstBytes(now), Math.min(steadyBytes(Cause.CEILING, now), steadyBytes(Cause.UPLINK, now)));
    }

    /** Returns for how long a batch that has to be thinned may be gathered. */
    public long gatherMillis() {
        return plan.gatherMillis();
    }

    /** Returns the limit that thins most. */
    public Cause tightest(long now) {
        Cause tightest = CAUSES[0];
        for (Cause cause : CAUSES) {
            tightest = steadyBytes(cause, now) < steadyBytes(tightest, now) ? cause : tightest;
        }
        return tightest;
    }

    /** Returns what this limit thins to, which is negative if it does not even allow an empty batch. */
    public long steadyBytes(Cause cause, long now) {
        return switch (cause) {
            case BUDGET -> plan.steadyBytes(now);
            case CEILING -> ceiling.available(now);
            case UPLINK -> uplinkRate == 0 ? UNLIMITED : uplink.available(now) - UplinkCost.BATCH_OVERHEAD;
        };
    }

    /** Pays for a batch with this many observation bytes. */
    public void spend(long bytes, long now) {
        costOfSealed += UplinkCost.ofBatch(bytes);
        plan.spend(bytes);
        ceiling.charge(bytes, now);
        if (uplinkRate > 0) {
            uplink.charge(bytes + UplinkCost.BATCH_OVERHEAD, now);
        }
    }

    /** Counts the receptions that thinning has dropped, of those that took {@code heldBytes}. */
    public void drop(int receptions, long heldBytes, Cause cause, long now) {
        dropped[cause.ordinal()] += receptions;
        if (cause == Cause.UPLINK) {
            long others = Math.min(steadyBytes(Cause.BUDGET, now), steadyBytes(Cause.CEILING, now));
            refusedByUplink += Math.max(0, Math.min(heldBytes, others) - Math.max(0, steadyBytes(cause, now)));
            narrowUplink.noteDrop(now);
        } else if (cause == Cause.CEILING) {
            overCeiling.noteDrop(now);
        }
    }

    public void poll(long now) {
        overCeiling.poll(now);
        narrowUplink.poll(now);
    }
}
