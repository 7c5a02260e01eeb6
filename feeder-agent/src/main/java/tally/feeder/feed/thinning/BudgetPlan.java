package tally.feeder.feed.thinning;

import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

/**
 * What new batches may plan to cost under a budget: its income, more while there are savings, and less while the
 * balance is low.
 */
final class BudgetPlan {
    /** The plan shrinks when the balance holds less than this much time's income. */
    private static final long RESERVE_MILLIS = 2 * SECOND;

    /** Savings are spent over about this long, so that a quiet night pays for a busy day. */
    private static final long SPENDING_MILLIS = 4 * HOUR;

    /**
     * What is not spent at once stays available for this long, so that a busy second between quiet ones is not
     * thinned.
     */
    private static final long BURST_MILLIS = 8 * SECOND;

    private static final long MAX_GATHER_SECONDS = 5;
    /** Batches are gathered until their overhead is no more than one part in this many. */
    private static final int OVERHEAD_DIVISOR = 4;

    private final Budget budget;
    private double credit;

    /** The planned spending, in bytes a millisecond. */
    private double rate;

    private long updatedAt;
    private int relays = 1;
    private long owedBytes;

    BudgetPlan(Budget budget, long now) {
        this.budget = budget;
        rate = budget.income();
        updatedAt = now;
    }

    /** Each batch will cross the uplink this many times. */
    void planFor(int relayCount) {
        relays = Math.max(1, relayCount);
    }

    /** Keeps new batches from spending what the waiting ones will cost. */
    void setAside(long bytes) {
        owedBytes = bytes;
    }

    long gatherMillis() {
        double perSecond = Math.max(rate, budget.income()) * SECOND / relays;
        double seconds =
                budget.isSet() ? Math.ceil((double) (OVERHEAD_DIVISOR * UplinkCost.ofBatch(0)) / perSecond) : 1;
        return Math.min(MAX_GATHER_SECONDS, (long) seconds) * SECOND;
    }

    long burstBytes(long now) {
        return budget.isSet() ? observationBytes(available(now)) : Allowance.UNLIMITED;
    }

    /** Returns what to thin to. That uses up the saved burst over several seconds. */
    long steadyBytes(long now) {
        return budget.isSet()
                ? observationBytes(Math.min(available(now), rate * (double) gatherMillis() + credit / 8))
                : Allowance.UNLIMITED;
    }

    void spend(long bytes) {
        credit -= (double) (relays * UplinkCost.ofBatch(bytes));
    }

    private long observationBytes(double cost) {
        return UplinkCost.observationBytesFor((long) cost / relays);
    }

    private double available(long now) {
        double income = budget.income();
        double balance = (double) (budget.balance(now) - owedBytes);
        double surplus = balance - income * RESERVE_MILLIS;
        rate = Math.max(income / 4, income + surplus / (surplus > 0 ? SPENDING_MILLIS : 4 * RESERVE_MILLIS));
        credit = Math.min(rate * BURST_MILLIS, credit + rate * (double) (now - updatedAt));
        updatedAt = now;
        return Math.min(credit, balance);
    }
}
