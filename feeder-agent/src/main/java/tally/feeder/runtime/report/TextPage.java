package tally.feeder.runtime.report;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.wire.PublicKey;

/** Lines for a terminal, each with a label in the margin. What is put on them stays text. */
public final class TextPage {
    public static final int WIDTH = 80;

    private static final int MARGIN = 9;

    /** A line may break at any space, except between a number and its unit. */
    private static final Pattern BREAK = Pattern.compile("(?<!\\d) | (?!(?:s|min|h|days|m|km|ft|[kMGT]?B)\\b)");

    private final StringBuilder text = new StringBuilder();

    /** Begins the status of a running feeder or sink. */
    public static TextPage ofService(String summary, PublicKey key, long uptimeSeconds, String software) {
        TextPage page = new TextPage().paragraph(summary);
        page.line("key", key.toString());
        page.line("running", Format.seconds(uptimeSeconds) + ", " + software);
        return page;
    }

    public TextPage plain(String content) {
        text.append(Format.printable(content)).append('\n');
        return this;
    }

    /** Adds text that is broken into lines between words, and an empty line after it. */
    public TextPage paragraph(String content) {
        return hanging("", 0, content).plain("");
    }

    /**
     * Adds text after a label, broken between words into lines that are indented by the margin. A word that is longer
     * than a line stays whole.
     */
    public TextPage hanging(String label, int margin, String content) {
        StringBuilder line = new StringBuilder(label);
        boolean hasWord = false;
        for (String word : BREAK.split(Format.printable(content), -1)) {
            if (hasWord && line.length() + word.length() >= WIDTH) {
                plain(line.toString().stripTrailing());
                line.setLength(0);
            }
            line.append(" ".repeat(Math.max(line.isEmpty() ? 0 : 1, margin - line.length())))
                    .append(word);
            hasWord = true;
        }
        return plain(line.toString().stripTrailing());
    }

    public void line(String label, String content) {
        hanging(label, MARGIN, content);
    }

    public void problem(@Nullable Problem problem) {
        if (problem != null) {
            line("", problem.text());
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
