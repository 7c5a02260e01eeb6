package tally.feeder.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.store.Archive;
import tally.feeder.cli.service.ServiceUnit;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.ProblemKind;

/**
 * Finds out whether the sink's service could write to an archive's folder. Root can write anywhere, so it has to ask
 * on the service's behalf.
 */
final class ArchiveAccess {
    private static final String USER = ServiceUnit.SINK.name();

    /** A purge of the package removes this file. */
    private static final Path SANDBOX_FILE = Path.of("/etc/systemd/system/" + USER + ".service.d/setup-archive.conf");

    private ArchiveAccess() {}

    /**
     * Makes the folder for the service, and opens its sandbox for it. A folder that holds something already keeps its
     * owner. Returns whether the sandbox was changed, which takes effect only when the service starts.
     */
    static boolean open(Path archive, Dialogue owner) throws IOException {
        Path real = realPathOf(archive);
        if (real.startsWith(ServiceUnit.SINK.state())
                || isHidden(real)
                || !real.toString().matches("[^\"\\\\\\p{Cntrl}]*")) {
            return false;
        }
        try {
            try (Stream<Path> content = Files.list(Files.createDirectories(real))) {
                if (content.findAny().isEmpty()) {
                    output("chown", USER + ":", real.toString());
                }
            }
            if (isOpenInSandbox(real)) {
                return false;
            }
            Files.createDirectories(requireNonNull(SANDBOX_FILE.getParent()));
            Files.writeString(
                    SANDBOX_FILE,
                    (Files.exists(SANDBOX_FILE) ? "" : "[Service]\n") + "ReadWritePaths=\"-"
                            + real.toString().replace("%", "%%") + "\"\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
            EditedFile.systemctl("daemon-reload");
            owner.say("Allowed the service to write to " + real + ", in " + SANDBOX_FILE + ".");
            return true;
        } catch (IOException e) {
            throw ProblemKind.CANNOT_WRITE.with(real, TextFiles.explain(e)).exception();
        }
    }

    /** Returns what stops the service, together with the cure, or null if nothing does. */
    static @Nullable String obstacle(Path archive) throws IOException {
        Path folder = archive.toAbsolutePath().normalize();
        Path existing = Archive.nearestExisting(folder);
        Path real = realPathOf(archive);
        String create = "run sudo install -d -o " + USER + " -g " + USER + " " + folder;
        if (real.startsWith(ServiceUnit.SINK.state()) && Files.notExists(ServiceUnit.SINK.state())) {
            return null;
        } else if (isHidden(real)) {
            return "the service's sandbox hides "
                    + real.getRoot().resolve(real.subpath(0, real.startsWith("/var") ? 2 : 1))
                    + "; use a folder under /srv or /mnt";
        } else if (output(
                        "runuser", "-u", USER, "--", "test", "-w", existing.toString(), "-a", "-x", existing.toString())
                == null) {
            return "the service has no permission to write to " + existing + "; " + create
                    + ", and let it pass through the folders above";
        } else if (real.startsWith(ServiceUnit.SINK.state()) || isOpenInSandbox(real)) {
            return null;
        }
        return "the service's sandbox makes it read-only; " + create + ", and with sudo systemctl edit " + USER
                + " add [Service] and ReadWritePaths=" + real + ". setup --sink does both";
    }

    private static boolean isOpenInSandbox(Path real) throws IOException {
        String paths = output("systemctl", "show", "--value", "--property=ReadWritePaths", USER + ".service");
        // Without systemd there is no sandbox. systemd quotes a path with a space, and may put - or + before a path.
        return paths == null
                || Pattern.compile("\"[-+]*([^\"]+)\"|[-+]*(\\S+)")
                        .matcher(paths)
                        .results()
                        .map(path -> Path.of(path.group(path.group(1) != null ? 1 : 2)))
                        .anyMatch(path -> Files.exists(path) && real.startsWith(path));
    }

    /** Returns what the command prints, or null if it fails. */
    private static @Nullable String output(String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String text = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.onExit().join().exitValue() == 0 ? text : null;
    }

    private static boolean isHidden(Path real) {
        return Stream.of("/home", "/root", "/tmp", "/var/tmp").anyMatch(real::startsWith);
    }

    private static Path realPathOf(Path archive) throws IOException {
        Path folder = archive.toAbsolutePath().normalize();
        Path existing = Archive.nearestExisting(folder);
        return existing.toRealPath().resolve(existing.relativize(folder));
    }
}
