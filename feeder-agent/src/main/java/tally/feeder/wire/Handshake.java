package tally.feeder.wire;

import com.southernstorm.noise.protocol.CipherStatePair;
import com.southernstorm.noise.protocol.HandshakeState;
import com.southernstorm.noise.protocol.Noise;
import java.net.ProtocolException;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The preamble and the two Noise IK messages, for either role. */
final class Handshake {
    static final int PREAMBLE_BYTES = 16;

    /**
     * This is far above the 128 and 48 bytes of today's messages, and bounds what a stranger can make a responder
     * hold.
     */
    static final int MAX_MESSAGE_BYTES = 1024;

    private static final byte[] MAGIC = {'T', 'A', 'L', 'Y', 1, 1};
    private static final int HINT_AT = 8;

    static {
        // The JDK has no BLAKE2s, and looking for one loads every security provider.
        Noise.setForceFallbacks(true);
    }

    private final HandshakeState state;

    /** With a responder's key this is the initiator's side, and without one the responder's. */
    Handshake(Identity local, @Nullable PublicKey responder, byte[] preamble, byte[] ephemeral) {
        try {
            state = new HandshakeState(
                    "Noise_IK_25519_ChaChaPoly_BLAKE2s",
                    responder == null ? HandshakeState.RESPONDER : HandshakeState.INITIATOR);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
        state.setPrologue(preamble, 0, preamble.length);
        local.loadNoiseKey(state.getLocalKeyPair());
        if (responder != null) {
            state.getRemotePublicKey().setPublicKey(responder.noiseKey().orElseThrow(), 0);
        }
        // The key is "fixed" only in that the caller drew it, because all randomness comes from the host.
        state.getFixedEphemeralKey().setPrivateKey(ephemeral, 0);
        state.start();
    }

    static byte[] preamble(PublicKey responder) {
        byte[] preamble = Arrays.copyOf(MAGIC, PREAMBLE_BYTES);
        byte[] hash = Blake2s.of(responder.noiseKey().orElseThrow());
        System.arraycopy(hash, 0, preamble, HINT_AT, PREAMBLE_BYTES - HINT_AT);
        return preamble;
    }

    /** Returns the identity that a preamble asks for. */
    static Identity addressee(byte[] preamble, List<Identity> identities) throws ProtocolException {
        if (!Arrays.equals(preamble, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw new ProtocolException("something other than a Tally preamble");
        }
        for (Identity identity : identities) {
            byte[] ours = preamble(identity.publicKey());
            if (Arrays.equals(preamble, HINT_AT, PREAMBLE_BYTES, ours, HINT_AT, PREAMBLE_BYTES)) {
                return identity;
            }
        }
        throw new ProtocolException("a preamble for a key that is not ours");
    }

    byte[] write(byte[] payload) {
        byte[] message = new byte[MAX_MESSAGE_BYTES];
        try {
            return Arrays.copyOf(message, state.writeMessage(message, 0, payload, 0, payload.length));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the payload. */
    byte[] read(byte[] message) throws ProtocolException {
        byte[] payload = new byte[MAX_MESSAGE_BYTES];
        try {
            byte[] zeros = new byte[Wire.KEY_BYTES];
            if (Arrays.equals(Arrays.copyOf(message, zeros.length), zeros)) {
                throw new ProtocolException("a handshake with an all-zero key");
            }
            return Arrays.copyOf(payload, state.readMessage(message, 0, message.length, payload, 0));
        } catch (GeneralSecurityException e) {
            throw new ProtocolException("a handshake that does not fit the key");
        }
    }

    /** Returns the identity that the initiator's payload claims, if the handshake proved it. */
    PublicKey proven(byte[] payload) throws ProtocolException {
        byte[] proved = new byte[Wire.KEY_BYTES];
        state.getRemotePublicKey().getPublicKey(proved, 0);
        PublicKey claimed = new PublicKey(payload);
        if (payload.length != Wire.KEY_BYTES
                || !Arrays.equals(claimed.noiseKey().orElse(null), proved)) {
            throw new ProtocolException("a claim to a key that it did not prove");
        }
        return claimed;
    }

    CipherStatePair split() {
        return state.split();
    }

    void destroy() {
        state.destroy();
    }
}
