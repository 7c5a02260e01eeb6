package tally.feeder.batch;

import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;
import tally.feeder.problem.LogOutput;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;

/** How many observation bytes may be sealed: the least that any limit allows. It counts each drop under its cause. */
public final class Allowance {
    /** The limits. Of two that allow the same, the first is the cause. */
    public enum Cause {
        BUDGET,
        CEILING,
        LINE
    }

    private static final Cause[] CAUSES = Cause.values();

    private final LineLimit line;
    private final BudgetPlan plan;

    /** Both by cause. */
    private final Limit[] limits;

    private final long[] dropped = new long[CAUSES.length];
    private final ThinningFault overCeiling;
    private final ThinningFault narrowLine;
    private long costOfSealed;

    /** {@code ceiling} is in observation bytes a second. */
    public Allowance(LogOutput output, long ceiling, Budget budget) {
        line = new LineLimit(output.now());
        plan = new BudgetPlan(budget, output.now());
        limits = new Limit[] {plan, new Ceiling(ceiling, output.now()), line};
        overCeiling = new ThinningFault(output, "ceiling", ProblemKind.OVER_CEILING.with(Format.count(ceiling)));
        narrowLine = new ThinningFault(output, "line", ProblemKind.NARROW_LINE.with());
    }

    /** What the line carries, in bytes of the stream a second, or 0 if that is enough. */
    public void limitLineTo(long bytesPerSecond, long now) {
        line.set(bytesPerSecond, now);
    }

    /** Each batch will cross the line this many times. */
    public void planFor(int relays) {
        plan.planFor(relays);
    }

    /** The receptions that this limit has refused. */
    public long dropped(Cause cause) {
        return dropped[cause.ordinal()];
    }

    /** What all batches so far cost on the line, for one relay. */
    public long costOfSealed() {
        return costOfSealed;
    }

    /** Null unless something was dropped in the last minute that nobody asked to have dropped. */
    public @Nullable Problem problem() {
        return narrowLine.problem() != null ? narrowLine.problem() : overCeiling.problem();
    }

    /** What may be sealed now if that spares thinning. */
    long burstBytes(long now) {
        long least = Limit.UNLIMITED;
        for (Limit limit : limits) {
            least = Math.min(least, limit.burstBytes(now));
        }
        return least;
    }

    /** For how long a batch that has to be thinned may be gathered. */
    long gatherMillis() {
        return plan.gatherMillis();
    }

    /** The limit that thins most. */
    Cause tightest(long now) {
        Cause tightest = CAUSES[0];
        for (Cause cause : CAUSES) {
            tightest = steadyBytes(cause, now) < steadyBytes(tightest, now) ? cause : tightest;
        }
        return tightest;
    }

    /** What this limit thins to. Negative if it does not even allow an empty batch. */
    long steadyBytes(Cause cause, long now) {
        return limits[cause.ordinal()].steadyBytes(now);
    }

    void spend(long bytes, long now) {
        costOfSealed += LineCost.ofBatch(bytes);
        for (Limit limit : limits) {
            limit.spend(bytes, now);
        }
    }

    void drop(int receptions, Cause cause, long now) {
        dropped[cause.ordinal()] += receptions;
        if (cause != Cause.BUDGET) {
            (cause == Cause.LINE ? narrowLine : overCeiling).noteDrop(now);
        }
    }

    void poll(long now) {
        overCeiling.poll(now);
        narrowLine.poll(now);
    }
}
