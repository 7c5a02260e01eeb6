package tally.feeder.problem;

/** Advice that fits where the program runs. A container has no sudo, apt, systemctl or journalctl. */
public final class Advice {
    private Advice() {}

    /** The image's launcher says so. */
    public static boolean isInContainer() {
        return Boolean.getBoolean("tally.container");
    }

    public static String either(String onAHost, String inAContainer) {
        return isInContainer() ? inAContainer : onAHost;
    }
}
