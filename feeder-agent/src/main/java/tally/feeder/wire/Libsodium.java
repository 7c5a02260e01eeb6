package tally.feeder.wire;

import com.goterl.lazysodium.SodiumJava;

/** The system's libsodium, loaded at first use. */
final class Libsodium {
    static final SodiumJava CALLS = new SodiumJava();

    private Libsodium() {}

    /** For calls that cannot fail on arguments of the right size. */
    static void require(int result) {
        if (result != 0) {
            throw new IllegalStateException("libsodium returned " + result);
        }
    }
}
