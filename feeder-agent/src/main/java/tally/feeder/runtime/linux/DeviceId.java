package tally.feeder.runtime.linux;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Which device a path leads to, whatever the name.
 *
 * @param number the major and minor number, or for anything but a device its inode
 * @param fileSystem 0 where the number says it all. Each container numbers its ptys anew
 */
record DeviceId(long number, long fileSystem) {
    private static final int TYPE_BITS = 0xF000;
    private static final int CHARACTER_DEVICE = 0x2000;
    private static final int FIRST_PTY_MAJOR = 136;
    private static final int LAST_PTY_MAJOR = 143;

    /** Returns null if the path leads nowhere. */
    static @Nullable DeviceId of(Path path) {
        try {
            long fileSystem = (Long) Files.getAttribute(path, "unix:dev");
            if (((Integer) Files.getAttribute(path, "unix:mode") & TYPE_BITS) != CHARACTER_DEVICE) {
                return new DeviceId((Long) Files.getAttribute(path, "unix:ino"), fileSystem);
            }
            long number = (Long) Files.getAttribute(path, "unix:rdev");
            long major = number >> 8 & 0xFFF;
            return new DeviceId(number, major >= FIRST_PTY_MAJOR && major <= LAST_PTY_MAJOR ? fileSystem : 0);
        } catch (IOException absent) {
            return null;
        }
    }

    static boolean same(Path one, Path other) {
        DeviceId first = of(one);
        DeviceId second = of(other);
        return first != null
                && second != null
                && first.number == second.number
                && first.fileSystem == second.fileSystem;
    }
}
