package tally.feeder.feed.thinning;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BudgetAccountTest {
    private static final long GIGABYTE = 1_000_000_000;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 400})
    void aMonthOfSpendingAllThatIsAllowedStaysJustWithinTheBudget(int idleDays) {
        Budget budget = new Budget(GIGABYTE, 1, 0);
        long start = idleDays * DAY;
        for (long now = Math.max(start, budget.outOfDebtAt());
                now < start + 31 * DAY;
                now = Math.max(now, budget.outOfDebtAt())) {
            budget.charge(65_000, now);
        }

        assertTrue(budget.charged() <= GIGABYTE, budget.charged() + " bytes");
        assertTrue(budget.charged() > 0.96 * GIGABYTE, budget.charged() + " bytes");
    }
}
