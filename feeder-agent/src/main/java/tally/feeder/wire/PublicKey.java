package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The 32 bytes that name a feeder or a relay. Not every such value is a usable key: see {@link #isUsable()}. */
public final class PublicKey {
    private final byte[] bytes;

    PublicKey(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Reads base64, and refuses a key that nobody can hold. */
    public static PublicKey parse(String text) {
        PublicKey key = parseUnchecked(text);
        if (!key.isUsable()) {
            throw new IllegalArgumentException("the key is not a valid Ed25519 key; look for a mistyped character");
        }
        return key;
    }

    /** Reads base64, and leaves {@link #isUsable()} to the caller. */
    public static PublicKey parseUnchecked(String text) {
        // A key that was copied out of a sentence may bring its punctuation along.
        int end = text.length();
        while (end > 0 && ".,;:".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return new PublicKey(decode(text.substring(0, end)));
    }

    public static PublicKey read(ByteBuffer from) {
        return new PublicKey(Wire.take(from, Wire.KEY_BYTES));
    }

    /** Takes base64's URL-safe form too. The error never repeats the text, which may be a secret. */
    static byte[] decode(String text) {
        String problem = "a key is 44 characters of base64 that end in '='";
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(text.replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(problem, e);
        }
        if (bytes.length != Wire.KEY_BYTES) {
            throw new IllegalArgumentException(problem + ", and this one has " + text.length());
        }
        return bytes;
    }

    /** Returns whether a session can be opened with this key. Finding out costs as much as checking a signature. */
    public boolean isUsable() {
        return noiseKey().isPresent();
    }

    /** Returns the first eight bytes as a number. */
    public long prefix() {
        return ByteBuffer.wrap(bytes).getLong();
    }

    /** Returns the key in a form that can name a file. */
    public String toHex() {
        return HexFormat.of().formatHex(bytes);
    }

    Optional<byte[]> noiseKey() {
        byte[] converted = new byte[Wire.KEY_BYTES];
        boolean valid = Libsodium.CALLS.crypto_sign_ed25519_pk_to_curve25519(converted, bytes) == 0;
        return valid ? Optional.of(converted) : Optional.empty();
    }

    /** The caller must not write to the result. */
    public byte[] bytes() {
        return bytes;
    }

    /** Checks the format and signature of a batch or receiver info, and returns the key that made it. */
    static PublicKey signerOf(byte[] signed, String domain, String what) throws ProtocolException {
        int length = signed.length - Wire.SIGNATURE_BYTES;
        if (length <= Wire.KEY_BYTES || signed[0] != Wire.SIGNED_FORMAT) {
            throw new ProtocolException(what + " that is cut short or not in format 1");
        }
        PublicKey key = read(ByteBuffer.wrap(signed, 1, Wire.KEY_BYTES));
        byte[] message = Arrays.copyOf(domain.getBytes(US_ASCII), domain.length() + length);
        System.arraycopy(signed, 0, message, domain.length(), length);
        byte[] signature = Arrays.copyOfRange(signed, length, signed.length);
        if (Libsodium.CALLS.crypto_sign_verify_detached(signature, message, message.length, key.bytes) != 0) {
            throw new ProtocolException(what + " with a bad signature");
        }
        return key;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PublicKey key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
