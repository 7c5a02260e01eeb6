package tally.feeder.cli;

/** The exit codes. Owners' scripts and the systemd units rely on them. */
final class Exit {
    static final int OK = 0;

    /** Also a degraded status, and a check that found something. */
    static final int FAILED = 1;

    static final int NOT_RUNNING = 3;
    /** {@code status} cannot tell. */
    static final int UNKNOWN = 4;

    static final int USAGE = 64;

    /** A bad setting or key. systemd does not restart on it. */
    static final int SETTINGS = 78;

    private Exit() {}

    static int of(boolean success) {
        return success ? OK : FAILED;
    }
}
