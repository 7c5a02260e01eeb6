package tally.feeder.batch;

import static tally.feeder.limit.Millis.LONG_AGO;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.NEVER;
import static tally.feeder.limit.Millis.SECOND;

import java.nio.ByteBuffer;
import tally.feeder.beast.Reception;
import tally.feeder.host.Host;
import tally.feeder.limit.TokenBucket;
import tally.feeder.problem.Format;
import tally.feeder.problem.ProblemKind;
import tally.feeder.problem.RateLimitedLog;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;

/** Passes receptions under the owner's ceiling, and seals them into the backlog once a second or when full. */
public final class Sealer implements ReceptionConsumer {
    private final Host host;
    private final BatchWriter writer;
    private final Backlog backlog;
    private final TokenBucket ceiling;
    private final RateLimitedLog log;
    private final long ceilingPerSecond;
    private long dueAt;
    private long firstAddedAt = NEVER;
    private int epoch;
    private int droppedSinceSeal;
    private long dropped;
    private long droppedAt = LONG_AGO;

    public Sealer(Host host, Identity identity, Backlog backlog, long ceilingPerSecond) {
        this.host = host;
        this.backlog = backlog;
        this.ceilingPerSecond = ceilingPerSecond;
        writer = new BatchWriter(
                identity, ByteBuffer.wrap(host.random(Long.BYTES)).getLong());
        ceiling = new TokenBucket(ceilingPerSecond, 2 * ceilingPerSecond, host.now());
        log = new RateLimitedLog(host);
        dueAt = host.now() + SECOND;
    }

    @Override
    public void add(Reception heard, long now) {
        if (now - Backlog.MAX_AGE_MILLIS > firstAddedAt) {
            seal(now);
        }
        if (!ceiling.tryTake(BatchWriter.sizeOf(heard), now)) {
            droppedSinceSeal++;
            return;
        }
        if (!writer.fits(heard)) {
            seal(now);
        }
        firstAddedAt = Math.min(firstAddedAt, now);
        writer.add(heard);
    }

    @Override
    public void beginEpoch(long now) {
        seal(now);
        epoch++;
    }

    public boolean isDue(long now) {
        return now >= dueAt;
    }

    public long poll(long now) {
        backlog.expire(now);
        if (isDue(now)) {
            seal(now);
            dueAt = now - dueAt < SECOND ? dueAt + SECOND : now + SECOND;
        }
        return dueAt;
    }

    /** Seals what there is, if anything. */
    public void seal(long now) {
        int count = writer.count();
        if (count == 0 && droppedSinceSeal == 0) {
            return;
        }
        // What was read before a long pause is dated when it was read, and so expires unsent.
        long age = now - Backlog.MAX_AGE_MILLIS > firstAddedAt ? now - firstAddedAt : 0;
        firstAddedAt = NEVER;
        backlog.append(writer.seal(epoch, Math.max(0, host.wallMillis() - age), droppedSinceSeal), count, now - age);
        backlog.expire(now);
        if (droppedSinceSeal > 0) {
            if (!isDropping(now)) {
                log.trouble(
                        ProblemKind.OVER_CEILING.with(Format.count(ceilingPerSecond)),
                        "The rest is dropped and counted; raise ceiling to send it.");
            }
            dropped += droppedSinceSeal;
            droppedAt = now;
            droppedSinceSeal = 0;
        }
    }

    public long dropped() {
        return dropped;
    }

    public boolean isDropping(long now) {
        return now - droppedAt < MINUTE;
    }
}
