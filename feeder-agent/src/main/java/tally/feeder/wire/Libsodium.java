package tally.feeder.wire;

import com.goterl.lazysodium.SodiumJava;

/** The system's libsodium, loaded at first use. */
final class Libsodium {
    static final SodiumJava CALLS = load();

    private Libsodium() {}

    /**
     * The package depends on one of these sonames. The library's own search lists folders and, if it finds nothing,
     * unpacks a bundled copy into the temporary folder, which will do only for a checkout.
     */
    private static SodiumJava load() {
        try {
            return new SodiumJava("libsodium.so.23");
        } catch (UnsatisfiedLinkError notInstalled) {
            try {
                return new SodiumJava("libsodium.so.26");
            } catch (UnsatisfiedLinkError neither) {
                if (Boolean.getBoolean("tally.installed")) {
                    throw new IllegalStateException("libsodium is missing, though the package depends on it", neither);
                }
                return new SodiumJava();
            }
        }
    }

    /** Checks the result of a call that cannot fail on arguments of the right size. */
    static void require(int result) {
        if (result != 0) {
            throw new IllegalStateException("libsodium returned " + result);
        }
    }
}
