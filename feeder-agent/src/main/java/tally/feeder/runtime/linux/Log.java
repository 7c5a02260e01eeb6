package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Logs to standard error through slf4j-simple. A line has a priority and no time in the journal, and a time elsewhere.
 */
public final class Log {
    private static final boolean TO_JOURNAL = stderrIsJournal();

    static {
        System.setErr(new Prefixed());
    }

    private final Logger logger = LoggerFactory.getLogger("tally-feeder");

    public void write(Level level, String line) {
        switch (level) {
            case ERROR -> logger.error("{}", line);
            case WARN -> logger.warn("{}", line);
            default -> logger.info("{}", line);
        }
    }

    /** Prints the error that ends a command: plainly at a terminal, and with an error's priority in the journal. */
    public static void fatal(String line) {
        System.err.print((TO_JOURNAL ? "<3>" : "") + line + "\n");
    }

    public static boolean isTerminal() {
        return Libc.isatty(2) == 1;
    }

    /** The variable alone is not enough, because a desktop's terminals inherit it. */
    private static boolean stderrIsJournal() {
        String log = System.getenv("JOURNAL_STREAM");
        if (log == null) {
            return false;
        }
        try {
            Map<String, Object> stream = Files.readAttributes(Path.of("/proc/self/fd/2"), "unix:dev,ino");
            return log.equals(stream.get("dev") + ":" + stream.get("ino"));
        } catch (IOException e) {
            return false;
        }
    }

    /** slf4j-simple starts each line with its level and cannot be told otherwise, so the start is changed here. */
    private static final class Prefixed extends PrintStream {
        Prefixed() {
            super(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        }

        @Override
        public void println(@Nullable String line) {
            print(prefixed(String.valueOf(line)) + "\n");
        }

        private static String prefixed(String line) {
            if (!TO_JOURNAL) {
                long seconds = System.currentTimeMillis() / SECOND;
                LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
                return time + (time.getSecond() == 0 ? ":00Z " : "Z ") + line;
            }
            String level = line.substring(0, line.indexOf(' ') + 1);
            return switch (level) {
                case "INFO " -> "<6>" + line.substring(level.length());
                case "WARN " -> "<4>" + line.substring(level.length());
                case "ERROR " -> "<3>" + line.substring(level.length());
                default -> line;
            };
        }
    }
}
