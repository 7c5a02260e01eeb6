package tally.feeder.sink.live;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.log.RateLimitedLog;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.net.Acceptor;
import tally.feeder.wire.PublicKey;

/** The decoders on one output port. Each gets every byte or is dropped: none can hold the sink up. */
final class OutputPort {
    private static final int MAX_READERS = 8;
    private static final int MAX_WAITING_BYTES = 1 << 20;

    /** Decoders give up on a source after two minutes of silence. */
    private static final long HEARTBEAT_MILLIS = 30 * SECOND;
    /** Slices are gathered up to this size, so that a hundred feeders do not take a hundred writes. */
    private static final int GATHER_BYTES = 64 << 10;

    private static final int MAX_PREFIX_BYTES = BeastEncoder.MAX_FRAME_BYTES;

    private final ByteBuffer gathered;
    private OutputSetting setting;
    private final String subject;
    private final Acceptor acceptor;
    private final RateLimitedLog log;
    private final LongSupplier sharedRoom;
    private final List<Reader> readers = new ArrayList<>();
    /** Decoders send settings and pings, which mean nothing here. */
    private final ByteBuffer ignored = ByteBuffer.allocate(1024);

    private long unread;
    private long unreadLogged;
    private long late;
    private boolean gps;
    private long statusAt;
    private long heartbeatAt;

    private static final class Reader {
        final Link link;
        ByteBuffer waiting = ByteBuffer.allocate(0);

        Reader(Link link) {
            this.link = link;
        }
    }

    OutputPort(Host host, OutputSetting setting, Listener listener, LongSupplier sharedRoom) {
        this.setting = setting;
        this.sharedRoom = sharedRoom;
        subject = "output " + setting.endpoint();
        log = new RateLimitedLog(host);
        acceptor = new Acceptor(listener, log);
        gathered = ByteBuffer.allocate(setting.feeder() == null ? GATHER_BYTES : GATHER_BYTES / 8);
        heartbeatAt = host.now() + HEARTBEAT_MILLIS;
    }

    OutputSetting setting() {
        return setting;
    }

    boolean hasReader() {
        return !readers.isEmpty();
    }

    long heldBytes() {
        return readers.stream().mapToLong(reader -> reader.waiting.capacity()).sum();
    }

    /** Serves another feeder or band from now on. The readers of another band could not read on, so they are closed. */
    void rebind(OutputSetting changed) {
        if (changed.uat() != setting.uat()) {
            closeReaders();
        }
        setting = changed;
    }

    void close() {
        closeReaders();
        acceptor.close();
    }

    private void closeReaders() {
        readers.forEach(reader -> reader.link.close());
        readers.clear();
    }

    /** mlat-client takes a counter for GPS time only while status frames say so. */
    void setGps(boolean value) {
        gps = value && !setting.uat();
    }

    OutputStatus status(Map<PublicKey, String> names) {
        PublicKey key = setting.feeder();
        String feeder = key == null ? null : names.getOrDefault(key, "").isEmpty() ? key.toString() : names.get(key);
        return new OutputStatus(
                setting.endpoint().toString(), setting.uat() ? "UAT" : "BEAST", feeder, readers.size(), unread, late);
    }

    /** Counts receptions that were too late for this output, or else had no reader. */
    void countUnserved(long receptions, boolean tooLate) {
        if (tooLate) {
            late += receptions;
            return;
        } else if (unread == unreadLogged) {
            log.trouble(subject, ProblemKind.NO_READER.with(), "They are counted.");
        }
        unread += receptions;
    }

    /** Queues a slice, which the next {@link #poll} writes at the latest. */
    void queue(PublicKey feeder, Playout.Slice slice, long now) {
        // A pause of the sink makes stale what was waiting.
        if (!hasReader() || now > slice.staleAt()) {
            countUnserved(slice.receptions(), hasReader());
            return;
        } else if (gathered.remaining() < 2 * MAX_PREFIX_BYTES + slice.bytes().length) {
            flush();
        }
        if (setting.feeder() != null) {
            announceGps(now);
        } else if (!setting.uat()) {
            // An id must stand right before a frame. Alone, it makes readsb lose the next frame.
            BeastEncoder.receiverId(feeder.prefix(), gathered);
        }
        if (gathered.remaining() >= MAX_PREFIX_BYTES + slice.bytes().length) {
            gathered.put(slice.bytes());
        } else {
            send(ByteBuffer.allocate(gathered.position() + slice.bytes().length)
                    .put(gathered.flip())
                    .put(slice.bytes())
                    .flip());
            gathered.clear();
        }
    }

    long poll(long now) {
        Link link = acceptor.accept(now);
        announceGps(now);
        if (now >= heartbeatAt) {
            heartbeatAt = now + HEARTBEAT_MILLIS;
            if (!setting.uat()) {
                flush();
                BeastEncoder.heartbeat(gathered);
            }
        }
        flush();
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
        return Math.min(acceptor.deadline(), !hasReader() ? NEVER : gps ? statusAt : heartbeatAt);
    }

    private void announceGps(long now) {
        if (gps && hasReader() && now >= statusAt) {
            statusAt = now + SECOND;
            // readsb counts a status frame as garbage, and leaves a connection unless other frames make up for that.
            BeastEncoder.heartbeat(gathered);
            BeastEncoder.gpsStatus(gathered);
        }
    }

    private void flush() {
        if (hasReader()) {
            send(gathered.position() == 0 ? null : gathered.flip());
        }
        gathered.clear();
    }

    private void send(@Nullable ByteBuffer bytes) {
        readers.removeIf(reader -> !serve(reader, bytes == null ? null : bytes.duplicate()));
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
