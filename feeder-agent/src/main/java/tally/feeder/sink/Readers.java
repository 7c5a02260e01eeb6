package tally.feeder.sink;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.host.Listener;
import tally.feeder.status.Journal;

/** The decoders on one output port. Each gets every byte or is dropped: none can hold the sink up. */
final class Readers {
    static final int MOST = 8;
    static final int MOST_WAITING_BYTES = 1 << 20;

    private final Door door;
    private final Journal journal;
    private final List<Reader> readers = new ArrayList<>();

    /** Decoders send settings and pings, which mean nothing here. */
    private final ByteBuffer ignored = ByteBuffer.allocate(4096);

    private record Reader(Link link, ByteBuffer waiting) {}

    Readers(Host host, Listener listener) {
        journal = new Journal(host);
        door = new Door(listener, journal);
    }

    boolean isEmpty() {
        return readers.isEmpty();
    }

    long poll(long now) {
        Link link = door.admit(now);
        readers.removeIf(reader -> !serve(reader, null));
        if (link != null && readers.size() == MOST) {
            journal.trouble("an output port already has " + MOST + " readers", "Another was turned away.");
            link.close();
        } else if (link != null) {
            link.wakeWhen(true, false);
            readers.add(new Reader(link, ByteBuffer.allocate(MOST_WAITING_BYTES).flip()));
        }
        return door.deadline();
    }

    void send(ByteBuffer bytes) {
        readers.removeIf(reader -> !serve(reader, bytes.duplicate()));
    }

    /** Returns false once the reader has been closed. */
    private boolean serve(Reader reader, @Nullable ByteBuffer more) {
        Link link = reader.link();
        ByteBuffer waiting = reader.waiting();
        try {
            link.read(ignored.clear());
            if (more != null) {
                if (waiting.remaining() + more.remaining() > MOST_WAITING_BYTES) {
                    journal.trouble("the reader at " + link.peer() + " fell 1 MiB behind", "It was dropped.");
                    throw new EOFException();
                }
                waiting.compact().put(more).flip();
            }
            if (waiting.hasRemaining()) {
                link.write(waiting);
            }
            link.wakeWhen(true, waiting.hasRemaining());
            return true;
        } catch (IOException gone) {
            link.close();
            return false;
        }
    }
}
