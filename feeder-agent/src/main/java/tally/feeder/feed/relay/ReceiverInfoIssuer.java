package tally.feeder.feed.relay;

import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.discovery.ChosenRelay;
import tally.feeder.runtime.loop.Host;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.WireRecord;

/** The signed receiver info, issued anew whenever it would be out of date, each time with a later stated time. */
public final class ReceiverInfoIssuer {
    private static final long REPEAT_MILLIS = 10 * MINUTE;

    /** Time synchronisation never slews a clock by this much in ten minutes, so a larger change is a step. */
    private static final long CLOCK_STEP_MILLIS = 2 * SECOND;

    private final Host host;
    private final Identity identity;
    private @Nullable Place place;
    private final String software;
    private ClockClass clock = ClockClass.UNKNOWN;
    private List<ChosenRelay> chosen = List.of();
    private WireRecord.@Nullable Info current;
    private long issuedAt;
    private long wallAtIssue;
    private long statedMillis = -1;

    public ReceiverInfoIssuer(Host host, Identity identity, String software) {
        this.host = host;
        this.identity = identity;

        this.software = software;
    }

    /** Issues a new info if anything in it has changed. The place is either always the same place, or null. */
    public void poll(@Nullable Place currentPlace, ClockClass currentClock, List<ChosenRelay> currentChoice, long now) {
        long wall = host.wallMillis();
        long step = wall - wallAtIssue - (now - issuedAt);
        boolean unchanged = current != null
                && (currentPlace == null) == (place == null)
                && currentClock == clock
                && currentChoice.equals(chosen);
        if (unchanged && now - issuedAt < REPEAT_MILLIS && Math.abs(step) <= CLOCK_STEP_MILLIS) {
            return;
        }
        place = currentPlace;
        clock = currentClock;
        chosen = currentChoice;
        issue(now);
    }

    /** Issues a new info. Each session begins with one, from whose time a sink can tell how old a backlog is. */
    void issue(long now) {
        long wall = host.wallMillis();
        issuedAt = now;
        wallAtIssue = wall;
        // The newest stated time wins at a relay, so it may not go back even when the wall clock does.
        statedMillis = Math.max(wall, statedMillis + 1);
        List<PublicKey> relays = new ArrayList<>();
        chosen.forEach(choice -> relays.add(choice.relay().key()));
        current = new WireRecord.Info(
                new ReceiverInfo(identity.publicKey(), statedMillis, place, clock.number(), software, relays)
                        .sign(identity));
    }

    WireRecord.Info current() {
        return requireNonNull(current);
    }
}
