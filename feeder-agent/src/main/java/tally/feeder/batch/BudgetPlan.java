package tally.feeder.batch;

import static tally.feeder.limit.Millis.HOUR;
import static tally.feeder.limit.Millis.SECOND;

/**
 * What new batches may plan to cost under a budget: its income, more while there are savings, and less while the
 * balance is low.
 */
final class BudgetPlan implements Limit {
    /** Below this much income in the balance, the plan shrinks. */
    private static final long RESERVE_MILLIS = 2 * SECOND;

    /** Savings are spent over about this long, so that a quiet night pays for a busy day. */
    private static final long SPENDING_MILLIS = 4 * HOUR;

    /** What is not spent at once can be for this long, so that a busy second is not thinned between quiet ones. */
    private static final long BURST_MILLIS = 8 * SECOND;

    private static final long MAX_GATHER_SECONDS = 5;
    /** Batches are gathered until their overhead is no more than one part in this many. */
    private static final int OVERHEAD_DIVISOR = 4;

    private final Budget budget;
    private double credit;

    /** In bytes a millisecond. */
    private double rate;

    private long updatedAt;
    private int relays = 1;

    BudgetPlan(Budget budget, long now) {
        this.budget = budget;
        rate = budget.income();
        updatedAt = now;
    }

    /** Each batch will cross the line this many times. */
    void planFor(int relayCount) {
        relays = Math.max(1, relayCount);
    }

    long gatherMillis() {
        double perSecond = Math.max(rate, budget.income()) * SECOND / relays;
        double seconds = budget.isSet() ? Math.ceil((double) (OVERHEAD_DIVISOR * LineCost.ofBatch(0)) / perSecond) : 1;
        return Math.min(MAX_GATHER_SECONDS, (long) seconds) * SECOND;
    }

    @Override
    public long burstBytes(long now) {
        return budget.isSet() ? observationBytes(available(now)) : UNLIMITED;
    }

    /** It draws the burst down over several seconds. */
    @Override
    public long steadyBytes(long now) {
        return budget.isSet()
                ? observationBytes(Math.min(available(now), rate * (double) gatherMillis() + credit / 8))
                : UNLIMITED;
    }

    @Override
    public void spend(long bytes, long now) {
        credit -= (double) (relays * LineCost.ofBatch(bytes));
    }

    private long observationBytes(double cost) {
        return LineCost.observationBytesFor((long) cost / relays);
    }

    private double available(long now) {
        double income = budget.income();
        double balance = budget.uncommitted(now);
        double surplus = balance - income * RESERVE_MILLIS;
        rate = Math.max(income / 4, income + surplus / (surplus > 0 ? SPENDING_MILLIS : 4 * RESERVE_MILLIS));
        credit = Math.min(rate * BURST_MILLIS, credit + rate * (double) (now - updatedAt));
        updatedAt = now;
        return Math.min(credit, balance);
    }
}
