package tally.feeder.feed.batch;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Reception;
import tally.feeder.feed.source.ReceptionConsumer;
import tally.feeder.feed.thinning.Allowance;
import tally.feeder.feed.thinning.Chooser;
import tally.feeder.runtime.TokenBucket;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.net.Timers;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Observations;
import tally.feeder.wire.Wire;

/**
 * Holds receptions, thins them to the allowance, and seals them once a second or when full. A small budget's thinned
 * batches are gathered for longer.
 */
public final class Sealer implements ReceptionConsumer {
    /**
     * While thinning, this holds a whole second of over 10,000 receptions. A busier second is thinned in several
     * rounds.
     */
    private static final int MAX_HELD_BYTES = 256 * 1024;
    /** Under a budget, a batch is not worth its overhead unless it has room for one long reception. */
    private static final int MIN_ALLOWANCE = 24;

    // An emergency cuts the gathering short. A flood of them must not spend the budget on signatures.
    private static final int SECONDS_PER_EMERGENCY = 15;
    private static final int EMERGENCIES_AT_ONCE = 4;
    /** An emergency's batch has this much room even if the budget has earned less. The next batch makes up for it. */
    private static final int EMERGENCY_BYTES = 48;

    private final Host host;
    private final BatchWriter writer;
    private final Backlog backlog;
    private final Allowance allowance;
    private final Observations held = new Observations();
    private final Reception view = new Reception();
    private @Nullable Chooser chooser;

    private int capacity = Observations.MAX_BATCH_BYTES;
    private long dueAt;
    private long heldSince = NEVER;
    private long heldClearedAt;
    private int epoch;
    private long droppedSinceSeal;
    private final TokenBucket emergencySeals;
    /** The held receptions before this byte have been searched for an emergency. */
    private int searchedBytes;

    private int leastBytes;
    private boolean multilaterates;

    public Sealer(Host host, Identity identity, Backlog backlog, Allowance allowance) {
        this.host = host;
        this.backlog = backlog;
        this.allowance = allowance;
        writer = new BatchWriter(
                identity, ByteBuffer.wrap(host.random(Long.BYTES)).getLong());
        heldClearedAt = host.now();

        dueAt = heldClearedAt + SECOND;
        emergencySeals = new TokenBucket(1, EMERGENCIES_AT_ONCE * SECONDS_PER_EMERGENCY, heldClearedAt);
    }

    @Override
    public void add(Reception heard, long now) {
        if (held.size() + Observations.sizeOf(heard) > capacity || isStale(now)) {
            makeRoom(now);
        }
        heldSince = Math.min(heldSince, now);
        held.add(heard);
    }

    @Override
    public void beginEpoch(long now) {
        sealHeld(false, now);
        epoch++;
    }

    public boolean isDue(long now) {
        return now >= dueAt;
    }

    public long poll(long now) {
        if (isDue(now)) {
            if (!isGathering(now)) {
                sealHeld(false, now);
            } else if (holdsNewEmergency(now) && emergencySeals.tryTake(SECONDS_PER_EMERGENCY, now)) {
                leastBytes = EMERGENCY_BYTES;
                sealHeld(false, now);
                leastBytes = 0;
            }
            dueAt = now - dueAt < SECOND ? dueAt + SECOND : now + SECOND;
            allowance.poll(now);
        }
        backlog.expire(now);
        return dueAt;
    }

    /** Says whether a multilateration server can use this receiver, which changes what thinning keeps. */
    public void setMultilaterates(boolean usable) {
        multilaterates = usable;
    }

    public void adjustTo(Feedback feedback, long now) {
        backlog.retain(feedback);
        allowance.settle(feedback.chargedBytes, feedback.owedBytes, now);
        allowance.planFor(feedback.plannedRelays, feedback.uplinkRate, now);
    }

    /** Seals what there is, and reports every drop. */
    public void finish(long now) {
        sealHeld(true, now);
    }

    private boolean isGathering(long now) {
        long gather = allowance.gatherMillis();
        boolean early = gather > SECOND && now - heldClearedAt < gather - SECOND / 2;
        return early && held.size() > allowance.burstBytes(now);
    }

    private boolean holdsNewEmergency(long now) {
        boolean found = false;
        while (searchedBytes < held.size()) {
            searchedBytes = held.read(searchedBytes, view);
            found |= chooser().isNewEmergency(view, now);
        }
        return found;
    }

    /** Makes the chooser when it is first needed, since most feeders never thin. */
    private Chooser chooser() {
        if (chooser == null) {
            chooser = new Chooser();
        }
        return chooser;
    }

    private boolean isStale(long now) {
        return now - Timers.MAX_BATCH_AGE_MILLIS > heldSince;
    }

    /**
     * Seals a full batch early if nothing has to be dropped from it. Otherwise holds the whole second, so that the
     * chooser sees all of it.
     */
    private void makeRoom(long now) {
        boolean allFits = held.size() <= allowance.burstBytes(now);
        if (allFits || capacity == MAX_HELD_BYTES || isStale(now)) {
            sealHeld(false, now);
        } else {
            holdWholeSeconds();
        }
    }

    private void holdWholeSeconds() {
        capacity = MAX_HELD_BYTES;
        held.ensureCapacity(capacity);
    }

    private void sealHeld(boolean last, long now) {
        if (held.count() > 0 || droppedSinceSeal > 0) {
            // Receptions that were read before a long pause are dated when they were read, so their batch expires
            // unsent.
            long sealedAt = isStale(now) ? heldSince : now;
            if (held.size() > allowance.burstBytes(now)) {
                thin(last, sealedAt, now);
            } else {
                sealAll(sealedAt, now);
            }
            held.clear();
            searchedBytes = 0;
            backlog.expire(now);
        }
        heldSince = NEVER;
        heldClearedAt = now;
    }

    private void sealAll(long sealedAt, long now) {
        if (held.size() <= Observations.MAX_BATCH_BYTES) {
            writer.addAll(held);
        } else {
            write(null, sealedAt, now);
        }
        seal(sealedAt, now);
        capacity = Observations.MAX_BATCH_BYTES;
    }

    private void thin(boolean last, long sealedAt, long now) {
        chooser().setMultilaterates(multilaterates);
        Allowance.Cause cause = allowance.tightest(now);
        long bytes = Math.max(leastBytes, allowance.steadyBytes(cause, now));
        int dropped = held.count()
                - chooser().choose(held, bytes, Math.min(allowance.gatherMillis(), now - heldClearedAt), now);
        droppedSinceSeal += dropped;
        allowance.drop(dropped, held.size(), cause, now);
        write(chooser, sealedAt, now);
        if (last || writer.count() > 0 || allowance.steadyBytes(Allowance.Cause.BUDGET, now) >= MIN_ALLOWANCE) {
            seal(sealedAt, now);
        }
        if (held.size() > Observations.MAX_BATCH_BYTES) {
            holdWholeSeconds();
        }
    }

    /** Writes the receptions that were chosen, or all of them if there is no chooser. */
    private void write(@Nullable Chooser choice, long sealedAt, long now) {
        for (int i = 0, at = 0; i < held.count(); i++) {
            at = held.read(at, view);
            if (choice == null || choice.isKept(i)) {
                if (!writer.fits(view)) {
                    seal(sealedAt, now);
                }
                writer.add(view);
            }
        }
    }

    private void seal(long sealedAt, long now) {
        int count = writer.count();
        int dropped = (int) Math.min(Integer.MAX_VALUE, droppedSinceSeal);
        droppedSinceSeal -= dropped;
        ByteBuffer batch = writer.seal(epoch, Math.max(0, host.wallMillis() - (now - sealedAt)), dropped);
        allowance.spend(batch.remaining() - Wire.BATCH_OVERHEAD, now);
        backlog.append(batch, count, sealedAt);
    }
}
