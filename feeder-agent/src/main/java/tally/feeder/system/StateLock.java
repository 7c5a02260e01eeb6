package tally.feeder.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import tally.feeder.problem.ProblemKind;

/** One process holds a state folder. The lock is on the folder itself, so it needs no room on the disk and dies with its holder. */
public final class StateLock implements AutoCloseable {
    private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;
    private static final int EXCLUSIVE_WITHOUT_WAITING = 2 | 4;
    private static final int EWOULDBLOCK = 11;

    private final int descriptor;

    /** Throws only if another process holds it. A file system without locks is no reason not to feed. */
    public StateLock(Path folder) throws IOException {
        descriptor = Libc.open((folder + "\0").getBytes(UTF_8), READ_ONLY_CLOSE_ON_EXEC);
        if (Libc.flock(descriptor, EXCLUSIVE_WITHOUT_WAITING) != 0 && Native.getLastError() == EWOULDBLOCK) {
            Libc.close(descriptor);
            throw ProblemKind.STATE_IN_USE.with(folder).exception();
        }
    }

    /** Reads the kernel's public list, so it needs no permission and disturbs no start. */
    public static boolean isHeld(Path folder) throws IOException {
        long device = (Long) Files.getAttribute(folder, "unix:dev");
        String id = String.format(
                Locale.ROOT,
                " %02x:%02x:%s ",
                device >> 8 & 0xFFF,
                (device & 0xFF) | (device >> 12 & 0xFFF00),
                Files.getAttribute(folder, "unix:ino"));
        return Files.readAllLines(Path.of("/proc/locks")).stream()
                .anyMatch(line -> line.contains("FLOCK") && line.contains(id));
    }

    @Override
    public void close() {
        Libc.close(descriptor);
    }
}
