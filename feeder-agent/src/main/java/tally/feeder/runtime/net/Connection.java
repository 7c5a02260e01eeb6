package tally.feeder.runtime.net;

import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Link;
import tally.feeder.wire.Channel;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.WireRecord;

/**
 * A Noise channel on a link, for either role, with the protocol's deadlines and heartbeats. One turn is {@link #read},
 * {@link #next} until null, any sends, then {@link #endTurn}. After an exception it can only be closed.
 */
public final class Connection {
    /** Each read costs at least this much of the allowance, so that a trickle cannot keep the loop awake. */
    private static final int MIN_READ_COST = 2048;

    private final Link link;
    private final Channel channel;
    private final TokenBucket allowance;
    private final long connectedAt;
    private long sendExpiresAt = NEVER;
    private long heldUntil = LONG_AGO;
    private long sentAt;
    private long heardAt;
    private long messagesHeard;
    private long bytesWritten;
    private long bytesRead;

    /** A peer that sends more than {@code allowance} is not read for a while. */
    public Connection(Link link, Channel channel, TokenBucket allowance, long now) {
        this.link = link;
        this.channel = channel;
        this.allowance = allowance;
        connectedAt = now;
        sentAt = now;
        heardAt = now;
    }

    /** Returns whether more may be waiting: it has read something, or was not allowed to look. */
    public boolean read(long now) throws IOException {
        if (now < readableAt()) {
            return true;
        }
        int count = link.read(channel.incoming());
        if (count > 0) {
            bytesRead += count;
            allowance.charge(Math.max(count, MIN_READ_COST), now);
        }
        return count > 0;
    }

    /**
     * Reads regardless of the allowance, for a connection that is about to be closed. Returns whether there was
     * anything.
     */
    public boolean readRest() throws IOException {
        link.wakeWhen(false, false);
        return link.read(channel.incoming()) > 0;
    }

    /** Leaves the connection unread until this time. */
    public void holdUntil(long time) {
        heldUntil = time;
    }

    private long readableAt() {
        return Math.max(heldUntil, allowance.availableAt(0));
    }

    public @Nullable WireRecord next(long now) throws ProtocolException {
        WireRecord record = channel.receive();
        // Only whole, authentic messages are signs of life.
        if (channel.messagesReceived() != messagesHeard) {
            messagesHeard = channel.messagesReceived();
            heardAt = now;
        }
        return record;
    }

    public boolean isHandshaken() {
        return channel.isEstablished();
    }

    public PublicKey peer() {
        return channel.peer();
    }

    public void send(WireRecord record, long now) {
        channel.send(record);
        sentAt = now;
    }

    public void sendBatch(int length, Consumer<ByteBuffer> body, long now) {
        channel.sendBatch(length, body);
        sentAt = now;
    }

    /** Writes what the link will take, and says whether that was everything. */
    public boolean flush(long now) throws IOException {
        ByteBuffer outgoing = channel.outgoing();
        int waiting = outgoing.remaining();
        if (waiting > 0) {
            link.write(outgoing);
            bytesWritten += waiting - outgoing.remaining();
        }
        if (!outgoing.hasRemaining()) {
            sendExpiresAt = NEVER;
            return true;
        }
        // Progress earns no extension, or a trickling peer could hold the connection for ever.
        sendExpiresAt = Math.min(sendExpiresAt, now + Timers.SEND_TIMEOUT_MILLIS);
        if (now >= sendExpiresAt) {
            throw ProblemKind.SEND_TIMEOUT
                    .with(Format.duration(Timers.SEND_TIMEOUT_MILLIS))
                    .exception();
        }
        return false;
    }

    /** Sends a heartbeat if one is due, enforces the deadlines, and returns the next. */
    public long endTurn(SessionPhase phase, long now) throws IOException {
        long openingExpiresAt = phase.isOpening() ? connectedAt + Timers.OPENING_TIMEOUT_MILLIS : NEVER;
        boolean beating = phase == SessionPhase.OPEN && !channel.outgoing().hasRemaining();
        if (beating && now >= sentAt + Timers.HEARTBEAT_MILLIS) {
            send(new WireRecord.Heartbeat(), now);
        }
        boolean wasBlocked = sendExpiresAt != NEVER;
        boolean drained = flush(now);
        if (now >= openingExpiresAt) {
            throw ProblemKind.OPENING_TIMEOUT
                    .with(Format.duration(Timers.OPENING_TIMEOUT_MILLIS))
                    .exception();
        }
        if (now >= heardAt + Timers.SILENCE_TIMEOUT_MILLIS) {
            throw ProblemKind.SILENT
                    .with(Timers.SILENCE_TIMEOUT_MILLIS / SECOND)
                    .exception();
        }
        long readableAt = readableAt();
        link.wakeWhen(now >= readableAt, !drained);
        if (wasBlocked && drained) {
            // The caller may have more to send, and nothing else will wake it.
            return now;
        }
        long deadline = Math.min(Math.min(openingExpiresAt, sendExpiresAt), heardAt + Timers.SILENCE_TIMEOUT_MILLIS);
        deadline = Math.min(deadline, beating && drained ? sentAt + Timers.HEARTBEAT_MILLIS : NEVER);
        return Math.min(deadline, now >= readableAt ? NEVER : readableAt);
    }

    public long heardAt() {
        return heardAt;
    }

    /** Returns all the bytes that were handed to the kernel. */
    public long bytesWritten() {
        return bytesWritten;
    }

    public long bytesRead() {
        return bytesRead;
    }

    /** Returns the byte of the stream at which the last queued message ends. */
    public long bytesQueued() {
        return bytesWritten + channel.outgoing().remaining();
    }

    public void close() {
        link.close();
        channel.destroy();
    }
}
