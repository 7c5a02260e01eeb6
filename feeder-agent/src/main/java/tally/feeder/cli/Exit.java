package tally.feeder.cli;

/** The exit codes. Owners' scripts and the systemd units rely on them. */
final class Exit {
    static final int OK = 0;

    /** This is also the code of a degraded status, and of a check that found a fault. */
    static final int FAILED = 1;

    static final int NOT_RUNNING = 3;
    /** With this code, {@code status} says that it cannot tell. */
    static final int UNKNOWN = 4;

    static final int USAGE = 64;

    /** A setting or the key is bad. systemd does not restart the service after this code. */
    static final int SETTINGS = 78;

    private Exit() {}

    static int of(boolean success) {
        return success ? OK : FAILED;
    }
}
