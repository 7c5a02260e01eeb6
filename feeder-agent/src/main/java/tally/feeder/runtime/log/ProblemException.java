package tally.feeder.runtime.log;

import java.io.IOException;

/** Carries a problem up to the part that decides what happens next. */
@SuppressWarnings("serial") // It is never serialised.
public class ProblemException extends IOException {
    private final Problem problem;

    public ProblemException(Problem problem) {
        super(problem.toString());
        this.problem = problem;
    }

    public final Problem problem() {
        return problem;
    }
}
