package tally.feeder.feed.relay;

import java.io.IOException;
import tally.feeder.runtime.loop.Link;

/** How much of one connection's stream the relay's machine has acknowledged, and since when it has stopped doing so. */
final class Acknowledgements {

    private final Link link;
    private long bytes;
    private long progressAt;

    Acknowledgements(Link link, long now) {
        this.link = link;
        progressAt = now;
    }

    /**
     * Asks the kernel. Call it before each turn's writes, so that a stall counts from the first write that is not
     * answered.
     */
    void update(long written, long now) throws IOException {
        // The kernel is asked before the first write too, because the socket's descriptor can be found only while it is
        // connected.
        long acknowledged = written == bytes && written > 0 ? bytes : Math.max(bytes, written - link.unacknowledged());
        if (acknowledged > bytes || acknowledged == written) {
            progressAt = now;
        }
        bytes = acknowledged;
    }

    long bytes() {
        return bytes;
    }

    /** Returns when something was last acknowledged, or nothing was outstanding. */
    long progressAt() {
        return progressAt;
    }
}
