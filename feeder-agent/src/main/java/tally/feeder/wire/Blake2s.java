package tally.feeder.wire;

import com.southernstorm.noise.crypto.Blake2sMessageDigest;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/**
 * Computes BLAKE2s-256, the hash of every batch. libgcrypt does that several times faster than noise-java, above all
 * under a 32-bit Java.
 */
final class Blake2s {
    private static final int ALGORITHM = 322;
    private static final int TEST_ALGORITHM = 8;

    /** The packages depend on libgcrypt. A checkout needs only Java, and in FIPS mode the library has no BLAKE2s. */
    private static final boolean NATIVE = load();

    private Blake2s() {}

    static byte[] of(byte[] bytes) {
        byte[] hash = new byte[Wire.HASH_BYTES];
        hash(ByteBuffer.wrap(bytes), hash);
        return hash;
    }

    /** Hashes what remains in the buffer, and leaves the buffer as it is. */
    static void hash(ByteBuffer bytes, byte[] into) {
        if (NATIVE) {
            gcry_md_hash_buffer(ALGORITHM, into, bytes, new NativeLong(bytes.remaining()));
        } else {
            hashInJava(bytes, into);
        }
    }

    static void hashInJava(ByteBuffer bytes, byte[] into) {
        MessageDigest digest = new Blake2sMessageDigest();
        digest.update(bytes.duplicate());
        System.arraycopy(digest.digest(), 0, into, 0, Wire.HASH_BYTES);
    }

    private static boolean load() {
        try {
            Native.register(Blake2s.class, "libgcrypt.so.20");
        } catch (UnsatisfiedLinkError notInstalled) {
            return false;
        }
        gcry_check_version(null);
        return gcry_md_algo_info(ALGORITHM, TEST_ALGORITHM, null, null) == 0;
    }

    private static native Pointer gcry_check_version(@Nullable Pointer least);

    private static native int gcry_md_algo_info(
            int algorithm, int what, @Nullable Pointer buffer, @Nullable Pointer length);

    private static native void gcry_md_hash_buffer(int algorithm, byte[] digest, ByteBuffer bytes, NativeLong length);
}
