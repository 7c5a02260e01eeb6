package tally.feeder.runtime.loop;

import static tally.feeder.runtime.Millis.NEVER;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Gives its parts turns, and sleeps until the earliest of their deadlines or until the host has news. */
public final class EventLoop {
    private final Host host;
    private final List<Part> parts = new ArrayList<>();

    public EventLoop(Host host, Part... parts) {
        this.host = host;
        Collections.addAll(this.parts, parts);
    }

    public void add(Part part) {
        parts.add(part);
    }

    /** Takes at least one turn, and returns whether the condition came to hold in time. */
    public boolean runUntil(BooleanSupplier condition, long timeoutMillis) {
        long endsAt = timeoutMillis == NEVER ? NEVER : host.now() + timeoutMillis;
        while (true) {
            long now = host.now();
            long deadline = turn(now);
            boolean holds = condition.getAsBoolean();
            if (holds || now >= endsAt) {
                return holds;
            }
            host.await(Math.min(deadline, endsAt));
        }
    }

    public void runFor(long millis) {
        runUntil(() -> false, millis);
    }

    /** Runs as a service until the host is asked to stop. {@code status} gives the unit's status line. */
    public void serve(Supplier<String> status) {
        add(new Watchdog(host, status));
        host.notifySystemd("READY=1");
        runUntil(host::stopRequested, NEVER);
        host.notifySystemd("STOPPING=1");
    }

    private long turn(long now) {
        long deadline = NEVER;
        for (int i = 0; i < parts.size(); i++) {
            deadline = Math.min(deadline, parts.get(i).poll(now));
        }
        return deadline;
    }
}
