package tally.feeder.feed.discovery;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tally.feeder.runtime.Millis.DAY;

import java.util.List;
import org.junit.jupiter.api.Test;
import tally.feeder.feed.discovery.ChosenRelay.Role;
import tally.feeder.feed.discovery.RelayCondition.Availability;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.RelayAddress;

class RelaySelectorTest {
    private final Hint suggested = new Hint(address(9), AddressScope.PUBLIC);

    private static RelayAddress address(int number) {
        byte[] seed = new byte[32];
        seed[0] = (byte) number;
        return new RelayAddress(new Endpoint("relay" + number, 1), new Identity(seed).publicKey());
    }

    private static RelayCondition held(int number, Role role, Availability availability) {
        return new RelayCondition(
                new ChosenRelay(address(number), role, AddressScope.PUBLIC), availability, 0, 0, true);
    }

    private List<String> select(int slots, long now, RelayCondition... held) {
        return RelaySelector.select(List.of(held), slots, now, kept -> suggested).stream()
                .map(choice -> choice.relay().endpoint().host() + " " + choice.role())
                .toList();
    }

    @Test
    void aNamedRelayThatIsAwayIsKeptAndGetsAStandInUntilItIsBack() {
        RelayCondition standIn = held(9, Role.SPARE, Availability.STEADY);

        assertEquals(
                List.of("relay1 NAMED", "relay9 SPARE"),
                select(1, 30 * DAY, held(1, Role.NAMED, Availability.UNREACHABLE)));
        assertEquals(List.of("relay1 NAMED"), select(1, 0, held(1, Role.NAMED, Availability.STEADY), standIn));
    }

    @Test
    void theFirstHintedRelayInASlotBecomesTheAnchorAndOutlastsTheOthers() {
        RelayCondition named = held(1, Role.NAMED, Availability.STEADY);
        RelayCondition spare = held(3, Role.SPARE, Availability.UNPROVEN);

        assertEquals(List.of("relay1 NAMED", "relay3 ANCHOR"), select(2, 0, named, spare));
        assertEquals(
                List.of("relay1 NAMED", "relay2 ANCHOR", "relay9 SPARE"),
                select(3, DAY, named, held(2, Role.ANCHOR, Availability.UNPROVEN), spare));
    }
}
