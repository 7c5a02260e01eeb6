package tally.feeder.problem;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.WebPageException;

/** One thing that went wrong: its kind, and the details that its sentence and its fix ask for. */
public record Problem(ProblemKind kind, List<Object> details) {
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

    /** The sentence and the fix. A detail is only ever text, whatever brackets it holds. */
    @Override
    public String toString() {
        String template = kind.fix().isEmpty() ? kind.sentence() : kind.sentence() + "; " + kind.fix();
        StringBuilder text = new StringBuilder();
        int at = 0;
        for (Object detail : details) {
            text.append(template, at, template.indexOf('<', at)).append(detail);
            at = template.indexOf('>', at) + 1;
        }
        return text.append(template, at, template.length()).toString();
    }

    /** By hand, because a record's generated one costs a running feeder a megabyte to link. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Problem problem && kind == problem.kind && details.equals(problem.details);
    }

    @Override
    public int hashCode() {
        return 31 * kind.hashCode() + details.hashCode();
    }
}
