package tally.feeder.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.Archive;
import tally.feeder.service.Unit;

/** Whether the sink's service could write to an archive's folder. Root can write anywhere, so it has to ask. */
final class ArchiveAccess {
    private static final String USER = Unit.SINK.name();

    private ArchiveAccess() {}

    /** What stops the service, with the cure, or null. */
    static @Nullable String obstacle(Path archive) throws IOException {
        Path folder = archive.toAbsolutePath().normalize();
        Path existing = Archive.nearestExisting(folder);
        Path real = existing.toRealPath().resolve(existing.relativize(folder));
        String create = "run sudo install -d -o " + USER + " -g " + USER + " " + folder;
        if (real.startsWith(Unit.SINK.state()) && Files.notExists(Unit.SINK.state())) {
            return null;
        } else if (real.startsWith("/home")
                || real.startsWith("/root")
                || real.startsWith("/tmp")
                || real.startsWith("/var/tmp")) {
            return "the service's sandbox hides "
                    + real.getRoot().resolve(real.subpath(0, real.startsWith("/var") ? 2 : 1))
                    + "; use a folder under /srv or /mnt";
        } else if (output(
                        "runuser", "-u", USER, "--", "test", "-w", existing.toString(), "-a", "-x", existing.toString())
                == null) {
            return "the service has no permission to write to " + existing + "; " + create
                    + ", and let it pass through the folders above";
        } else if (real.startsWith(Unit.SINK.state()) || isOpenInSandbox(real)) {
            return null;
        }
        return "the service's sandbox makes it read-only; " + create + ", and with sudo systemctl edit " + USER
                + " add [Service] and ReadWritePaths=" + real;
    }

    private static boolean isOpenInSandbox(Path real) throws IOException {
        String paths = output("systemctl", "show", "--value", "--property=ReadWritePaths", USER + ".service");
        // Without systemd there is no sandbox. It quotes a path with a space, and may put - or + before one.
        return paths == null
                || Pattern.compile("\"[-+]*([^\"]+)\"|[-+]*(\\S+)")
                        .matcher(paths)
                        .results()
                        .map(path -> Path.of(path.group(path.group(1) != null ? 1 : 2)))
                        .anyMatch(path -> Files.exists(path) && real.startsWith(path));
    }

    /** Null if it fails. */
    private static @Nullable String output(String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String text = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.onExit().join().exitValue() == 0 ? text : null;
    }
}
