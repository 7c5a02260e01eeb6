package tally.feeder.sink;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.loop.Host;
import tally.feeder.loop.Link;
import tally.feeder.loop.Listener;
import tally.feeder.net.Acceptor;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.settings.SinkSettings;

/** The decoders on one output port. Each gets every byte or is dropped: none can hold the sink up. */
final class OutputPort {
    private static final int MAX_READERS = 8;
    private static final int MAX_WAITING_BYTES = 1 << 20;

    private final SinkSettings.Output setting;
    private final String subject;
    private final Acceptor acceptor;
    private final RateLimitedLog log;
    private final LongSupplier sharedRoom;
    private final List<Reader> readers = new ArrayList<>();
    /** Decoders send settings and pings, which mean nothing here. */
    private final ByteBuffer ignored = ByteBuffer.allocate(1024);

    private long unread;
    private long unreadLogged;

    private static final class Reader {
        final Link link;
        ByteBuffer waiting = ByteBuffer.allocate(0);

        Reader(Link link) {
            this.link = link;
        }
    }

    OutputPort(Host host, SinkSettings.Output setting, Listener listener, LongSupplier sharedRoom) {
        this.setting = setting;
        this.sharedRoom = sharedRoom;
        subject = "output " + setting.endpoint();
        log = new RateLimitedLog(host);
        acceptor = new Acceptor(listener, log);
    }

    SinkSettings.Output setting() {
        return setting;
    }

    boolean hasReader() {
        return !readers.isEmpty();
    }

    long heldBytes() {
        return readers.stream().mapToLong(reader -> reader.waiting.capacity()).sum();
    }

    OutputStatus status() {
        return new OutputStatus(
                setting.endpoint().toString(),
                setting.uat() ? "UAT" : "BEAST",
                setting.feeder().isEmpty() ? null : setting.feeder(),
                readers.size(),
                unread);
    }

    void countUnread(long receptions) {
        if (receptions > 0 && unread == unreadLogged) {
            log.trouble(subject, ProblemKind.NO_READER.with(), "They are counted.");
        }
        unread += receptions;
    }

    long poll(long now) {
        Link link = acceptor.accept(now);
        readers.removeIf(reader -> !serve(reader, null));
        if (link != null && readers.size() == MAX_READERS) {
            log.trouble(subject, ProblemKind.TOO_MANY_READERS.with(MAX_READERS), "Another was turned away.");
            link.close();
        } else if (link != null) {
            link.wakeWhen(true, false);
            readers.add(new Reader(link));
            if (unread > unreadLogged) {
                log.recovered(subject + ": a reader has connected; " + Format.count(unread - unreadLogged)
                        + " receptions had none.");
                unreadLogged = unread;
            }
        }
        return acceptor.deadline();
    }

    /** Returns whether a reader took it. */
    boolean send(ByteBuffer bytes) {
        readers.removeIf(reader -> !serve(reader, bytes.duplicate()));
        return hasReader();
    }

    /** Returns false once the reader has been closed. */
    private boolean serve(Reader reader, @Nullable ByteBuffer more) {
        Link link = reader.link;
        try {
            link.read(ignored.clear());
            if (reader.waiting.hasRemaining()) {
                link.write(reader.waiting);
            }
            if (more != null && !reader.waiting.hasRemaining()) {
                link.write(more);
            }
            if (more != null && more.hasRemaining()) {
                hold(reader, more);
            } else if (reader.waiting.capacity() > 0 && !reader.waiting.hasRemaining()) {
                reader.waiting = ByteBuffer.allocate(0);
            }
            link.wakeWhen(true, reader.waiting.hasRemaining());
            return true;
        } catch (IOException gone) {
            link.close();
            return false;
        }
    }

    private void hold(Reader reader, ByteBuffer more) throws IOException {
        int needed = reader.waiting.remaining() + more.remaining();
        if (needed <= reader.waiting.capacity()) {
            reader.waiting.compact().put(more).flip();
        } else if (needed <= MAX_WAITING_BYTES && needed <= sharedRoom.getAsLong()) {
            reader.waiting = ByteBuffer.allocate(Math.min(MAX_WAITING_BYTES, 2 * needed))
                    .put(reader.waiting)
                    .put(more)
                    .flip();
        } else {
            log.trouble(subject, ProblemKind.SLOW_READER.with(reader.link.peer()), "It was dropped.");
            throw new EOFException();
        }
    }
}
