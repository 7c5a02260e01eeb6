package tally.feeder.sink;

import static tally.feeder.host.Millis.MINUTE;
import static tally.feeder.host.Millis.NEVER;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.host.Host;
import tally.feeder.host.Link;
import tally.feeder.host.Listener;
import tally.feeder.settings.SinkSettings;
import tally.feeder.status.Journal;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.WireRecord;

/** Admits feeders and gives each its turn. Everything that a peer can make it hold has a limit. */
public final class Sink {
    static final int MOST_FEEDERS = 256;

    /** Past this the oldest goes, so that idle connections cannot keep a feeder out. */
    static final int MOST_OPENING = 128;

    /** A feeder's session, one that died unnoticed, and its {@code check}. Past this the oldest goes. */
    static final int MOST_PER_KEY = 3;

    private static final long SUMMARY_MILLIS = 5 * MINUTE;

    private final Host host;
    private final Door door;
    private final List<Identity> identities;
    private final SinkSettings settings;
    private final Ledger ledger;

    /** Oldest first. */
    private final List<Guest> guests = new ArrayList<>();

    private long summaryAt;

    /** Answers under any of {@code identities}, and hands {@code delivery} each verified batch once. */
    public Sink(
            Host host,
            Listener listener,
            List<Identity> identities,
            SinkSettings settings,
            Consumer<VerifiedBatch> delivery) {
        this.host = host;
        this.identities = identities;
        this.settings = settings;
        door = new Door(listener, new Journal(host));
        ledger = new Ledger(host, settings.accepted()::contains, delivery);
        summaryAt = host.now() + SUMMARY_MILLIS;
    }

    public Ledger ledger() {
        return ledger;
    }

    public long poll(long now) {
        Link link = door.admit(now);
        if (link != null) {
            guests.add(new Guest(host, link, identities, ledger, settings::admits, () -> feeders() < MOST_FEEDERS));
            limit(null, MOST_OPENING, now);
        }
        if (now >= summaryAt) {
            summaryAt = now + SUMMARY_MILLIS;
            ledger.summarise(feeders());
        }
        long deadline = Math.min(summaryAt, door.deadline());
        List<PublicKey> welcomed = new ArrayList<>(0);
        for (Iterator<Guest> each = guests.iterator(); each.hasNext(); ) {
            Guest guest = each.next();
            boolean wasOpening = guest.key() == null;
            long next = guest.poll(now);
            if (next == NEVER) {
                each.remove();
            } else if (wasOpening && guest.key() != null) {
                welcomed.add(guest.key());
            }
            deadline = Math.min(deadline, next);
        }
        welcomed.forEach(key -> limit(key, MOST_PER_KEY, now));
        return deadline;
    }

    public void close(long now) {
        guests.forEach(guest -> guest.dismiss(WireRecord.Goodbye.LEAVING, "the sink is stopping", now));
        guests.clear();
    }

    /** How many are connected. */
    public int feeders() {
        return (int) guests.stream().filter(guest -> guest.key() != null).count();
    }

    private void limit(@Nullable PublicKey key, int most, long now) {
        List<Guest> alike = guests.stream()
                .filter(guest -> Objects.equals(guest.key(), key))
                .toList();
        if (alike.size() > most) {
            guests.remove(alike.get(0));
            alike.get(0).dismiss(WireRecord.Goodbye.FULL, "a newer connection took its place", now);
        }
    }
}
