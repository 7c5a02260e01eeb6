package tally.feeder.runtime.linux;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * The pipe through which the container's entry point hears that the loop still turns. It takes the place of systemd's
 * watchdog.
 */
final class Heartbeat {
    private final OutputStream pipe;

    Heartbeat(String path) throws IOException {
        pipe = new FileOutputStream(path);
    }

    /** Takes a notification that is meant for systemd, and passes on only the sign of life. */
    void tell(String state) {
        try {
            if (state.startsWith("WATCHDOG=1")) {
                pipe.write('\n');
            }
        } catch (IOException e) {
            // The entry point has gone, and the container ends with it.
        }
    }
}
