package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import tally.feeder.runtime.log.ProblemKind;

/**
 * One process holds a state folder. The lock is on the folder itself, so it needs no room on the disk and dies with
 * its holder.
 */
public final class StateLock implements AutoCloseable {
    private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;
    private static final int EXCLUSIVE = 2;
    private static final int EXCLUSIVE_WITHOUT_WAITING = EXCLUSIVE | 4;
    private static final int EWOULDBLOCK = 11;

    private final int descriptor;

    /** Throws only if another process holds it. A file system without locks is no reason not to feed. */
    public StateLock(Path folder) throws IOException {
        descriptor = open(folder);
        if (Libc.flock(descriptor, EXCLUSIVE_WITHOUT_WAITING) != 0 && Native.getLastError() == EWOULDBLOCK) {
            Libc.close(descriptor);
            throw ProblemKind.STATE_IN_USE.with(folder).exception();
        }
    }

    private StateLock(int descriptor) {
        this.descriptor = descriptor;
    }

    /** Waits for its turn at a file that is held only for a moment. */
    static StateLock await(Path file) {
        StateLock lock = new StateLock(open(file));
        Libc.flock(lock.descriptor, EXCLUSIVE);
        return lock;
    }

    private static int open(Path path) {
        return Libc.open((path + "\0").getBytes(UTF_8), READ_ONLY_CLOSE_ON_EXEC);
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
