package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.southernstorm.noise.protocol.DHState;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/** One Ed25519 key pair. The secret leaves it only as the text of a key file. */
public final class Identity {
    private final byte[] secret = new byte[64];
    private final PublicKey publicKey;

    public Identity(byte[] seed) {
        if (seed.length != Wire.KEY_BYTES) {
            throw new IllegalArgumentException("a seed has 32 bytes");
        }
        byte[] key = new byte[Wire.KEY_BYTES];
        Libsodium.require(Libsodium.CALLS.crypto_sign_seed_keypair(key, secret, seed));
        publicKey = new PublicKey(key);
    }

    /** Reads a key file, also one that has passed through an editor. */
    public static Identity fromKeyFile(String text) {
        return new Identity(PublicKey.decode(text.strip()));
    }

    public String toKeyFile() {
        return Base64.getEncoder().encodeToString(Arrays.copyOf(secret, Wire.KEY_BYTES)) + "\n";
    }

    public PublicKey publicKey() {
        return publicKey;
    }

    /** Signs the start of {@code message}, which begins with its domain. */
    void sign(byte[] message, int length, byte[] signature) {
        Libsodium.require(Libsodium.CALLS.crypto_sign_detached(signature, null, message, length, secret));
    }

    /**
     * Returns what has been put into {@code content}, followed by its signature under this domain. {@link
     * PublicKey#signerOf} checks the result.
     */
    byte[] signed(String domain, ByteBuffer content) {
        ByteBuffer out = ByteBuffer.allocate(domain.length() + content.position() + Wire.SIGNATURE_BYTES)
                .put(domain.getBytes(US_ASCII))
                .put(content.flip());
        byte[] signature = new byte[Wire.SIGNATURE_BYTES];
        sign(out.array(), out.position(), signature);
        return Arrays.copyOfRange(out.put(signature).array(), domain.length(), out.capacity());
    }

    void loadNoiseKey(DHState into) {
        byte[] converted = new byte[Wire.KEY_BYTES];
        Libsodium.require(Libsodium.CALLS.crypto_sign_ed25519_sk_to_curve25519(converted, secret));
        into.setPrivateKey(converted, 0);
        Arrays.fill(converted, (byte) 0);
    }
}
