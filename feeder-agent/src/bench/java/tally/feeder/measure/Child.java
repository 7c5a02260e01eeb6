package tally.feeder.measure;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process under measurement, as /proc shows it. */
final class Child {
    /** The launcher that the .deb ships, unless FEEDER names another. */
    static final String LAUNCHER =
            System.getenv().getOrDefault("FEEDER", "packaging/target/tally-feeder/bin/tally-feeder");

    private final Process process;
    private long markedAt;
    private long[] marked = new long[2];

    Child(List<String> command, Path log) throws IOException {
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        markedAt = System.nanoTime();
    }

    static String heading() {
        return String.format("%-8s%10s%12s%10s%10s", "", "CPU ms/s", "wake-ups/s", "RSS MiB", "anon MiB");
    }

    /** Starts the window that {@link #row} reports on. Without it the window starts with the process. */
    void mark() throws IOException {
        marked = spent();
        markedAt = System.nanoTime();
    }

    String row(String name) throws IOException {
        double seconds = (System.nanoTime() - markedAt) / 1e9;
        long[] spent = spent();
        return String.format(
                Locale.ROOT,
                "%-8s%10.2f%12.1f%10.1f%10.1f",
                name,
                (spent[0] - marked[0]) / 1e6 / seconds,
                (spent[1] - marked[1]) / seconds,
                mib("VmRSS"),
                mib("RssAnon"));
    }

    double mib(String field) throws IOException {
        return Long.parseLong(Files.readString(proc("status"))
                        .split(field + ":\\s*")[1]
                        .split(" ")[0])
                / 1024.0;
    }

    /** The entries of fd or task. */
    int count(String folder) {
        return proc(folder).toFile().list().length;
    }

    int exitValue() {
        return process.onExit().join().exitValue();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    void terminate() {
        process.destroy();
    }

    /** Nanoseconds on a CPU and times scheduled, over all threads. */
    private long[] spent() throws IOException {
        long[] total = new long[2];
        for (File task : proc("task").toFile().listFiles()) {
            try {
                String[] fields = Files.readString(task.toPath().resolve("schedstat"))
                        .strip()
                        .split(" ");
                total[0] += Long.parseLong(fields[0]);
                total[1] += Long.parseLong(fields[2]);
            } catch (NoSuchFileException helperEnded) {
                // It was a lookup, and cost microseconds.
            }
        }
        return total;
    }

    private Path proc(String name) {
        return Path.of("/proc", Long.toString(process.pid()), name);
    }

    long pid() {
        return process.pid();
    }

    /** The most memory that a process has held, or 0 if it has ended. */
    static long peakMebibytes(long pid) {
        try {
            Matcher peak =
                    Pattern.compile("VmHWM:\\s*(\\d+)").matcher(Files.readString(Path.of("/proc/" + pid + "/status")));
            return peak.find() ? Long.parseLong(peak.group(1)) / 1024 : 0;
        } catch (IOException ended) {
            return 0;
        }
    }
}
