package tally.feeder.runtime.log;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.WebPageException;

/** One thing that went wrong: its kind, and its sentence and fix with the details filled in. */
public record Problem(ProblemKind kind, String text) {
    public static Problem of(IOException failure) {
        if (failure instanceof ProblemException known) {
            return known.problem();
        } else if (failure instanceof EOFException) {
            return ProblemKind.CLOSED.with();
        } else if (failure instanceof WebPageException) {
            return ProblemKind.WEB_PAGE.with();
        }
        return (failure instanceof ProtocolException ? ProblemKind.BAD_MESSAGE : ProblemKind.SYSTEM_ERROR)
                .with(String.valueOf(failure.getMessage()));
    }

    public ProblemException exception() {
        return new ProblemException(this);
    }

    @Override
    public String toString() {
        return text;
    }

    /** This is written by hand, because linking a record's generated method costs a running feeder a megabyte. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Problem problem && kind == problem.kind && text.equals(problem.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }
}
