package tally.feeder.setup;

import java.io.PrintStream;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;

/** The lines that {@code check} prints, and whether all of its steps passed. */
public final class Checklist {
    private final PrintStream out;
    private boolean passes = true;

    public Checklist(PrintStream out) {
        this.out = out;
    }

    /** The step fails if it has a problem. */
    void step(String name, @Nullable Object problem, String otherwise) {
        passes &= problem == null;
        print(problem == null ? "ok    " : "FAIL  ", name, problem == null ? otherwise : problem);
    }

    void warn(String name, Object what) {
        print("WARN  ", name, what);
    }

    public boolean passes() {
        return passes;
    }

    private void print(String verdict, String name, Object text) {
        out.println(Format.printable(verdict + name + ": " + text));
    }
}
