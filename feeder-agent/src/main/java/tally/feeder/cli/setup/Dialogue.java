package tally.feeder.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.report.TextPage;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsFile;

/** Questions and answers at a terminal. */
public final class Dialogue {
    private final BufferedReader in;
    private final PrintStream out;

    public Dialogue(InputStream in, PrintStream out) {
        this.in = new BufferedReader(new InputStreamReader(in, UTF_8));
        this.out = out;
    }

    PrintStream out() {
        return out;
    }

    /** Prints sentences, in lines that fit a terminal. */
    void say(String text) {
        out.print(new TextPage().hanging("", text.length() - text.stripLeading().length(), text.strip()));
    }

    /** Prints one line unbroken, so that it can be copied. */
    void show(String line) {
        out.println(Format.printable(line));
    }

    /**
     * Asks until the answer is a valid value. An empty answer takes the offer. Returns null if there is neither an
     * answer nor an offer.
     */
    @Nullable
    Entry ask(String question, Setting<?> setting, String offer) throws IOException {
        while (true) {
            String answer = answer(question + (offer.isEmpty() ? "" : " [" + offer + "]"));
            if (answer.isEmpty() && offer.isEmpty()) {
                return null;
            }
            Entry entry = new Entry(setting, answer.isEmpty() ? offer : answer, "your answer");
            try {
                setting.read(entry);
                return entry;
            } catch (BadSetting e) {
                say("  " + e.getMessage());
            }
        }
    }

    Entry askUntilAnswered(String question, Setting<?> setting, String offer) throws IOException {
        Entry entry = null;
        while (entry == null) {
            entry = ask(question, setting, offer);
        }
        return entry;
    }

    boolean confirm(String question, boolean usual) throws IOException {
        while (true) {
            String answer = answer(question + (usual ? " [Y/n]" : " [y/N]")).toLowerCase(Locale.ROOT);
            if (answer.isEmpty() || Set.of("y", "yes", "n", "no").contains(answer)) {
                return answer.isEmpty() ? usual : answer.startsWith("y");
            }
        }
    }

    private String answer(String prompt) throws IOException {
        out.print(new TextPage().hanging("", 0, prompt + ":").toString().stripTrailing() + " ");
        out.flush();
        String line = in.readLine();
        if (line == null) {
            out.println();
            throw new EOFException(
                    "no answer, so nothing was changed; with --relay, or with --sink and --accept, setup asks nothing");
        }
        return SettingsFile.plainSpaces(line);
    }
}
