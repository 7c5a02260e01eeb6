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
import tally.feeder.net.Acceptor;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;

/** The decoders on one output port. Each gets every byte or is dropped: none can hold the sink up. */
final class OutputPort {
    static final int MAX_READERS = 8;
    static final int MAX_WAITING_BYTES = 1 << 20;

    private final Acceptor acceptor;
    private final RateLimitedLog log;
    private final List<Reader> readers = new ArrayList<>();

    /** Decoders send settings and pings, which mean nothing here. */
    private final ByteBuffer ignored = ByteBuffer.allocate(4096);

    private record Reader(Link link, ByteBuffer waiting) {}

    OutputPort(Host host, Listener listener) {
        log = new RateLimitedLog(host);
        acceptor = new Acceptor(listener, log);
    }

    boolean isEmpty() {
        return readers.isEmpty();
    }

    long poll(long now) {
        Link link = acceptor.accept(now);
        readers.removeIf(reader -> !serve(reader, null));
        if (link != null && readers.size() == MAX_READERS) {
            log.trouble(ProblemKind.TOO_MANY_READERS.with(MAX_READERS), "Another was turned away.");
            link.close();
        } else if (link != null) {
            link.wakeWhen(true, false);
            readers.add(new Reader(link, ByteBuffer.allocate(MAX_WAITING_BYTES).flip()));
        }
        return acceptor.deadline();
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
                if (waiting.remaining() + more.remaining() > MAX_WAITING_BYTES) {
                    log.trouble(ProblemKind.SLOW_READER.with(link.peer(), MAX_WAITING_BYTES >> 20), "It was dropped.");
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
