package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.southernstorm.noise.protocol.CipherStatePair;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One Noise session as two buffers, with no socket and no clock. The caller reads into {@link #incoming()}, takes
 * records with {@link #receive()}, and writes out all of {@link #outgoing()}: encrypting spends a nonce, so a message
 * that was queued is either sent whole or the session is over.
 *
 * <p>A {@link ProtocolException} says what the peer sent, and ends the session.
 */
public final class Channel {
    private static final int LENGTH_BYTES = 2;
    private static final int MAX_FRAME_BYTES = LENGTH_BYTES + Wire.MAX_PLAINTEXT_BYTES + Wire.TAG_BYTES;
    private static final int FIRST_CAPACITY = 2048;

    private final List<Identity> identities;
    private final byte[] ephemeral;
    private final boolean initiator;

    // Both buffers start small, because most peers never send a long message.
    private ByteBuffer incoming = ByteBuffer.allocate(FIRST_CAPACITY);
    private ByteBuffer outgoing = ByteBuffer.allocate(FIRST_CAPACITY).flip();

    /** The records still to be taken from the message at hand, which was decrypted where it lay in incoming. */
    private ByteBuffer records = incoming.duplicate().limit(0);

    private int consumed;
    private int maxMessageBytes = MAX_FRAME_BYTES;
    private boolean underFirstIdentity = true;
    private long messagesReceived;
    private @Nullable Handshake handshake;
    private @Nullable CipherStatePair ciphers;
    private @Nullable PublicKey peer;

    private Channel(List<Identity> identities, byte[] ephemeral, boolean initiator) {
        this.identities = identities;
        this.ephemeral = ephemeral;
        this.initiator = initiator;
    }

    /** Opens a session. {@code ephemeral} is 32 fresh random bytes, which are wiped after use. */
    public static Channel initiate(Identity local, PublicKey responder, byte[] ephemeral) {
        Channel channel = new Channel(List.of(local), ephemeral, true);
        byte[] preamble = Handshake.preamble(responder);
        Handshake handshake = new Handshake(local, responder, preamble, ephemeral);
        channel.handshake = handshake;
        channel.peer = responder;
        channel.outgoing.clear().put(preamble).flip();
        channel.queueHandshake(handshake.write(local.publicKey().bytes()));
        return channel;
    }

    /** Answers a session under whichever of these identities the initiator asks for. */
    public static Channel respond(List<Identity> identities, byte[] ephemeral) {
        Channel channel = new Channel(identities, ephemeral, false);
        channel.maxMessageBytes = FIRST_CAPACITY - LENGTH_BYTES;
        return channel;
    }

    /**
     * Returns the buffer for the peer's bytes. It is valid from when {@link #receive()} returns null until the next
     * call of that.
     */
    public ByteBuffer incoming() {
        return incoming;
    }

    /** Returns the bytes that wait to be written. They are valid until the next send or receive. */
    public ByteBuffer outgoing() {
        return outgoing;
    }

    public boolean isEstablished() {
        return ciphers != null;
    }

    /** Returns the key that the peer has proved. The channel must be established. */
    public PublicKey peer() {
        return requireNonNull(peer);
    }

    /** Returns false if the initiator asked for one of the responder's older keys. */
    public boolean isUnderFirstIdentity() {
        return underFirstIdentity;
    }

    /** Counts authentic messages, also empty ones. */
    public long messagesReceived() {
        return messagesReceived;
    }

    /** Returns the next record, or null if more bytes are needed. It answers the handshake on the way. */
    public @Nullable WireRecord receive() throws ProtocolException {
        while (!records.hasRemaining()) {
            if (!advance()) {
                return null;
            }
        }
        return Records.read(records);
    }

    /** Queues one record as one message. */
    public void send(WireRecord record) {
        // Until it is welcomed, a stranger cannot make a responder's buffer grow.
        maxMessageBytes = record instanceof WireRecord.Welcome ? MAX_FRAME_BYTES : maxMessageBytes;
        sendPlaintext(Records.write(record));
    }

    /** Queues a batch, which {@code body} puts into the buffer that it is given. Allocates nothing once warm. */
    public void sendBatch(int length, Consumer<ByteBuffer> body) {
        int start = beginMessage(Wire.RECORD_HEAD_BYTES + length);
        body.accept(Records.putHead(outgoing, Records.BATCH, length));
        endMessage(start);
    }

    /** Wipes the keys. */
    public void destroy() {
        endHandshake();
        if (ciphers != null) {
            ciphers.destroy();
            ciphers = null;
        }
    }

    void sendPlaintext(byte[] plaintext) {
        int start = beginMessage(plaintext.length);
        outgoing.put(plaintext);
        endMessage(start);
    }

    /** Takes the next preamble or message, if it is all there. */
    private boolean advance() throws ProtocolException {
        int available = incoming.position() - consumed;
        if (handshake == null && ciphers == null) {
            if (available < Handshake.PREAMBLE_BYTES) {
                return false;
            }
            byte[] preamble = Arrays.copyOf(incoming.array(), Handshake.PREAMBLE_BYTES);
            Identity addressee = Handshake.addressee(preamble, identities);
            underFirstIdentity = addressee.equals(identities.get(0));
            handshake = new Handshake(addressee, null, preamble, ephemeral);
            consumed = preamble.length;
            return true;
        }
        int length = available < LENGTH_BYTES ? 0 : Short.toUnsignedInt(incoming.getShort(consumed));
        if (handshake != null && length > Handshake.MAX_MESSAGE_BYTES) {
            boolean http = initiator && new String(incoming.array(), consumed, available, US_ASCII).startsWith("HTTP");
            throw http ? new WebPageException() : new ProtocolException("something other than a Tally handshake");
        }
        if (length > maxMessageBytes) {
            throw new ProtocolException("a long message before it was welcomed");
        } else if (available < LENGTH_BYTES + length) {
            makeRoomFor(LENGTH_BYTES + length);
            return false;
        }
        int start = consumed + LENGTH_BYTES;
        consumed = start + length;
        if (handshake != null) {
            finishHandshake(handshake, Arrays.copyOfRange(incoming.array(), start, consumed));
        } else {
            decrypt(start, length);
        }
        messagesReceived++;
        return true;
    }

    private void makeRoomFor(int frameLength) {
        if (consumed > 0) {
            incoming.flip().position(consumed);
            incoming.compact();
            consumed = 0;
        }
        if (frameLength > incoming.capacity()) {
            incoming = ByteBuffer.allocate(MAX_FRAME_BYTES).put(incoming.flip());
            records = incoming.duplicate().limit(0);
        }
    }

    private void finishHandshake(Handshake current, byte[] message) throws ProtocolException {
        byte[] payload = current.read(message);
        if (!initiator) {
            peer = current.proven(payload);
            queueHandshake(current.write(new byte[0]));
        }
        ciphers = current.split();
        endHandshake();
    }

    private void endHandshake() {
        Arrays.fill(ephemeral, (byte) 0);
        if (handshake != null) {
            handshake.destroy();
            handshake = null;
        }
    }

    private void decrypt(int start, int length) throws ProtocolException {
        byte[] bytes = incoming.array();
        try {
            int plain = requireNonNull(ciphers).getReceiver().decryptWithAd(null, bytes, start, bytes, start, length);
            records.limit(start + plain).position(start);
        } catch (GeneralSecurityException e) {
            throw new ProtocolException("a message that was damaged or forged");
        }
    }

    private void queueHandshake(byte[] message) {
        outgoing.compact().putShort((short) message.length).put(message).flip();
    }

    /** Prepares the outgoing buffer for filling, and returns where the plaintext starts. */
    private int beginMessage(int length) {
        if (length > Wire.MAX_PLAINTEXT_BYTES) {
            throw new IllegalArgumentException("a message of " + length + " bytes");
        }
        int needed = outgoing.remaining() + LENGTH_BYTES + length + Wire.TAG_BYTES;
        if (needed > outgoing.capacity()) {
            outgoing = ByteBuffer.allocate(Math.max(needed, MAX_FRAME_BYTES)).put(outgoing);
        } else {
            outgoing.compact();
        }
        return outgoing.putShort((short) (length + Wire.TAG_BYTES)).position();
    }

    private void endMessage(int start) {
        byte[] bytes = outgoing.array();
        int length = outgoing.position() - start;
        try {
            int sealed = requireNonNull(ciphers).getSender().encryptWithAd(null, bytes, start, bytes, start, length);
            outgoing.position(start + sealed).flip();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
