package tally.feeder.wire;

import com.southernstorm.noise.crypto.Blake2sMessageDigest;
import java.security.DigestException;

/** BLAKE2s-256. One instance hashes any number of times without allocating. */
final class Blake2s {
    private final Blake2sMessageDigest digest = new Blake2sMessageDigest();

    static byte[] of(byte[] bytes) {
        byte[] hash = new byte[Wire.HASH_BYTES];
        new Blake2s().hash(bytes, 0, bytes.length, hash);
        return hash;
    }

    void hash(byte[] bytes, int offset, int length, byte[] into) {
        // Unlike every other MessageDigest, this one does not reset itself after digest().
        digest.reset();
        digest.update(bytes, offset, length);
        try {
            digest.digest(into, 0, Wire.HASH_BYTES);
        } catch (DigestException e) {
            throw new IllegalStateException(e);
        }
    }
}
