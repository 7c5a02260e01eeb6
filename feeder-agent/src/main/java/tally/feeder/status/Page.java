package tally.feeder.status;

import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;

/** Lines for a terminal, each with a label in the margin. What is put on them stays text. */
final class Page {
    private static final int MARGIN = 9;

    private final StringBuilder text = new StringBuilder();

    void plain(String content) {
        text.append(Format.printable(content)).append('\n');
    }

    void line(String label, String content) {
        plain(label + " ".repeat(Math.max(1, MARGIN - label.length())) + content);
    }

    void problem(@Nullable Problem problem) {
        if (problem != null) {
            line("", problem.text());
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
