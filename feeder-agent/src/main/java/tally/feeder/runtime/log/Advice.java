package tally.feeder.runtime.log;

/** Advice that fits where the program runs. A container has no sudo, apt, systemctl or journalctl. */
public final class Advice {
    private Advice() {}

    /** The image's entry point sets this property. */
    public static boolean isInContainer() {
        return Boolean.getBoolean("tally.container");
    }

    public static String either(String onAHost, String inAContainer) {
        return isInContainer() ? inAContainer : onAHost;
    }
}
