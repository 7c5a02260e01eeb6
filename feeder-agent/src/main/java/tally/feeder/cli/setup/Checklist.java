package tally.feeder.cli.setup;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.report.TextPage;

/** The lines that {@code check} prints, and whether all of its steps passed. */
public final class Checklist {
    private final PrintStream out;
    private boolean passes = true;

    public Checklist(PrintStream out) {
        this.out = out;
    }

    /** Prints one step, which fails if it has a problem. */
    void step(String name, @Nullable Object problem, String otherwise) {
        passes &= problem == null;
        print(problem == null ? "ok    " : "FAIL  ", name, problem == null ? otherwise : problem);
    }

    public void warn(String name, Object what) {
        print("WARN  ", name, what);
    }

    public boolean passes() {
        return passes;
    }

    private void print(String verdict, String name, Object text) {
        out.print(new TextPage().hanging(verdict.strip(), verdict.length(), name + ": " + text));
    }
}
