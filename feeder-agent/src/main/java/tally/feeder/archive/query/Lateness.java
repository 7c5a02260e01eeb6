package tally.feeder.archive.query;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tally.feeder.wire.PublicKey;

/** Adds up what the receipts say of one feeder's selected batches. */
final class Lateness {
    /** The delay of a backlog shrinks by less from one receipt to the next, so a backlog is one span. */
    private static final long MAX_STEP_SECONDS = 60;

    private final List<VerifyReport.Late> spans = new ArrayList<>();
    private final Set<PublicKey> sinks = new LinkedHashSet<>();
    private long unreceipted;

    /** This is the lateness of the previous batch if that ends the last span, and otherwise 0. */
    private long lastSeconds;

    void add(BatchTimes batch) {
        if (batch.sink == null) {
            unreceipted++;
        } else if (sinks.size() < FaultList.MAX_LISTED) {
            sinks.add(batch.sink);
        }
        long seconds = batch.lateSeconds();
        long millis = batch.statedMillis;
        if (seconds != 0 && lastSeconds != 0 && Math.abs(seconds - lastSeconds) <= MAX_STEP_SECONDS) {
            VerifyReport.Late span = spans.remove(spans.size() - 1);
            spans.add(new VerifyReport.Late(
                    Math.min(span.fromMs(), millis),
                    Math.max(span.toMs(), millis),
                    Math.abs(seconds) > Math.abs(span.byS()) ? seconds : span.byS()));
        } else if (seconds != 0 && spans.size() < FaultList.MAX_LISTED) {
            spans.add(new VerifyReport.Late(millis, millis, seconds));
        } else {
            seconds = 0;
        }
        lastSeconds = seconds;
    }

    List<VerifyReport.Late> spans() {
        return spans;
    }

    Set<PublicKey> sinks() {
        return sinks;
    }

    long unreceipted() {
        return unreceipted;
    }
}
