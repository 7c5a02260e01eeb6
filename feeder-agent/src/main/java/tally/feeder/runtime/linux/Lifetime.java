package tally.feeder.runtime.linux;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** How the process ends: promptly when asked, and at once on a bug, so that it never lingers half alive. */
public final class Lifetime {
    public static final int EXIT_BUG = 70;

    /** The loop takes two seconds at most to say goodbye. */
    private static final long EXIT_TIMEOUT_MILLIS = 2800;

    private static final int SIGSET_BYTES = 128;

    private Lifetime() {}

    /** An uncaught exception or error on any thread ends the process. */
    public static void endOnAnyBug() {
        Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> {
            try {
                Log.fatal("tally-feeder stops on an internal error in thread " + thread.getName() + ":");
                bug.printStackTrace(System.err);
            } finally {
                Runtime.getRuntime().halt(EXIT_BUG);
            }
        });
    }

    /** Turns SIGTERM and SIGINT into a request to stop. The main thread then ends the process with {@link #exit}. */
    public static void stopOnSignal(LinuxHost host) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            host.requestStop();
            try {
                Thread.sleep(EXIT_TIMEOUT_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    /**
     * Returns a check for whether SIGHUP has come since the last check, and wakes the loop when it comes. The launcher
     * starts the sink with that signal blocked and ignored, so that the JVM leaves it for this thread.
     */
    public static BooleanSupplier hangups(LinuxHost host) {
        AtomicBoolean pending = new AtomicBoolean();
        Thread waiting = new Thread(
                () -> {
                    byte[] onlyHangup = Arrays.copyOf(new byte[] {1}, SIGSET_BYTES);
                    while (Libc.sigwait(onlyHangup, new int[1]) == 0) {
                        pending.set(true);
                        host.wake();
                    }
                },
                "hangup");
        waiting.setDaemon(true);
        waiting.start();
        return () -> pending.getAndSet(false);
    }

    /** Skips the shutdown hooks, which are either not needed or already waiting for this. */
    public static void exit(int status) {
        System.out.flush();
        Runtime.getRuntime().halt(status);
    }
}
