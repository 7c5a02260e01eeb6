package tally.feeder.feed.thinning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.MessageKind;
import tally.feeder.beast.Reception;
import tally.feeder.wire.Observations;

/** 120 aircraft with ADS-B and 20 without, thinned to what 5 GB a month allow. */
class ChooserTest {
    private static final int ALLOWANCE = 1420;
    private static final int ADS_B = 120;

    private final Random random = new Random(1);
    private final Chooser chooser = new Chooser();
    private final Observations held = new Observations();
    private final Reception heard = new Reception();
    private final Map<MessageKind, Set<Integer>> kept = new EnumMap<>(MessageKind.class);
    private final int[] positionAt = new int[ADS_B];
    private int longestGap;
    private int second;

    private void add(int... bytes) {
        byte[] data = new byte[bytes[0] >= 0x80 ? 14 : 7];
        IntStream.range(0, bytes.length).forEach(i -> data[i] = (byte) bytes[i]);
        heard.set(data.length == 14 ? Reception.MODE_S_LONG : Reception.MODE_S_SHORT, 1, 1, data, 0, data.length);
        held.add(heard);
    }

    private void allCall(int address) {
        heard.set(Reception.MODE_S_SHORT, 1, 1, new byte[] {0x5d, 0, 0, (byte) address, 0, 0, 0}, 0, 7);
        int parity = AircraftAddress.parityOverlay(heard);
        add(0x5d, 0, 0, address, parity >> 16, parity >> 8, parity);
    }

    private void squitter(int address, int type, int second, int third) {
        add(0x8d, address >> 16, address >> 8, address, type, second, third);
    }

    private void run(int seconds, Runnable more) {
        held.ensureCapacity(1 << 18);
        for (int end = second + seconds; second < end; second++) {
            held.clear();
            for (int aircraft = 0; aircraft < ADS_B + 20; aircraft++) {
                allCall(aircraft);
                for (int type : aircraft < ADS_B
                        ? new int[] {aircraft % 10 == 0 ? 0x38 : 0x58, 0x99, 0x20, 0xf8}
                        : new int[0]) {
                    add(0x8d, 0, 0, aircraft, type, 0, random.nextInt(2) * 4, second);
                }
            }
            more.run();
            chooser.choose(held, ALLOWANCE, SECOND, second * SECOND);
            note();
        }
    }

    private void note() {
        int bytes = 0;
        for (int i = 0, at = 0; i < held.count(); i++) {
            at = held.read(at, heard);
            if (chooser.isKept(i)) {
                bytes += Observations.sizeOf(heard);
                MessageKind kind = MessageKind.of(heard);
                int address = kind == MessageKind.MODE_AC ? -1 : AircraftAddress.of(heard);
                kept.computeIfAbsent(kind, each -> new HashSet<>()).add(address);
                if (kind.isCpr() && address < ADS_B) {
                    longestGap = second < 20 ? 0 : Math.max(longestGap, second - positionAt[address]);
                    positionAt[address] = second;
                }
            }
        }
        assertTrue(bytes <= ALLOWANCE, bytes + " bytes");
        assertTrue(bytes > ALLOWANCE - 48, bytes + " bytes");
    }

    private void assertEveryAircraftIsKnown() {
        List<Integer> withAdsB = IntStream.range(0, ADS_B).boxed().toList();
        for (MessageKind kind : List.of(
                MessageKind.EVEN_POSITION, MessageKind.ODD_POSITION, MessageKind.VELOCITY, MessageKind.CALLSIGN)) {
            assertTrue(kept.get(kind).containsAll(withAdsB), kind.name());
        }
        assertTrue(kept.get(MessageKind.ALL_CALL)
                .containsAll(IntStream.range(ADS_B, ADS_B + 20).boxed().toList()));
        assertTrue(longestGap <= 5, "a position was " + longestGap + " s late");
    }

    @Test
    void everyAircraftStaysVisibleAndModeAcGivesWay() {
        run(60, () -> {
            heard.set(Reception.MODE_AC, 1, 1, new byte[2], 0, 2);
            held.add(heard);
        });

        assertEveryAircraftIsKnown();
        assertNull(kept.get(MessageKind.MODE_AC));
    }

    @ParameterizedTest
    @ValueSource(ints = {0x58, 0xe1})
    void aFloodOfRandomAddressesCostsTheRealAircraftNothing(int type) {
        run(60, () -> IntStream.range(0, 5000).forEach(i -> squitter(1000 + random.nextInt(0xFF0000), type, 0x20, 0)));

        assertEveryAircraftIsKnown();
    }

    @Test
    void whatRoomIsLeftIsSpreadOverTheSecondAndModeAcComesLast() {
        for (int i = 0; i < 100; i++) {
            squitter(i, 0xf8, 0, 0);
            heard.set(Reception.MODE_AC, 1, 1, new byte[2], 0, 2);
            held.add(heard);
        }

        assertEquals(25, chooser.choose(held, 25 * 24, SECOND, 0));
        assertEquals(
                IntStream.range(0, 25).mapToObj(i -> 8 * i + 6).toList(),
                IntStream.range(0, 200).filter(chooser::isKept).boxed().toList());
        assertEquals(110, chooser.choose(held, 100 * 24 + 10 * 12, SECOND, 5 * MINUTE));
    }

    @Test
    void anAdvisoryIsNewThoughTheAircraftsEmergencyHasLeft() {
        Emergencies emergencies = new Emergencies();
        for (int slot : new int[] {3, 4}) {
            emergencies.reset(slot, 0);
        }
        emergencies.rate(3, MessageKind.EMERGENCY, 0);
        emergencies.sent(3, MessageKind.EMERGENCY, 0);

        assertFalse(emergencies.isNew(3, MessageKind.EMERGENCY, 1000));
        assertTrue(emergencies.isNew(3, MessageKind.COLLISION_ADVISORY, 1000));
        assertTrue(emergencies.isNew(4, MessageKind.EMERGENCY, 1000));
    }

    @Test
    void ofOneAircraftAndKindTheNewestIsKept() {
        for (int round = 0; round < 4; round++) {
            held.clear();
            IntStream.range(0, 5).forEach(i -> squitter(7, 0x99, i, 0));
            chooser.choose(held, 24, SECOND, round * MINUTE);
        }

        assertEquals(
                List.of(4),
                IntStream.range(0, 5).filter(chooser::isKept).boxed().toList());
    }

    @Test
    void everySquawkGetsThrough() {
        run(60, () -> IntStream.range(0, ADS_B).forEach(aircraft -> squitter(aircraft, 0xe1, 0, 0)));

        assertEquals(ADS_B, kept.get(MessageKind.SQUAWK).size());
    }

    @Test
    void seventyAircraftThatRepeatAnEmergencyStarveNobody() {
        run(60, () -> IntStream.range(0, 70).forEach(aircraft -> squitter(aircraft, 0xe1, 0x2a, 0xaa)));

        assertEveryAircraftIsKnown();
        assertEquals(70, kept.get(MessageKind.EMERGENCY).size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewAircraftGetsTwoPairsBeforeAnotherIsBegunUnlessTheSecondIsADuplicate(boolean moving) {
        IntStream.range(0, 60).forEach(i -> add(0x8d, 0, 0, i % 10, 0x58, 0, i / 10 % 2 * 4, moving ? i : 0));
        chooser.choose(held, 8 * 24, 3 * SECOND, 0);

        Map<Integer, List<Integer>> parities = IntStream.range(0, 60)
                .filter(chooser::isKept)
                .boxed()
                .collect(Collectors.groupingBy(i -> i % 10, Collectors.mapping(i -> i / 10 % 2, Collectors.toList())));
        assertEquals(
                moving ? Collections.nCopies(2, List.of(0, 1, 0, 1)) : Collections.nCopies(4, List.of(0, 1)),
                List.copyOf(parities.values()));
    }

    @Test
    void aReplyIsKeptOnlyOnceADecoderKnowsTheAddressAndANewSquawkTwice() {
        List<String> sent = new ArrayList<>();
        for (int round = 0; round < 30; round++) {
            held.clear();
            reply(7, round < 25 ? 1 : 2);
            allCall(7);
            // Another aircraft's positions take whatever is not due.
            IntStream.range(0, 4).forEach(i -> squitter(8, 0x58, 0, i % 2 * 4));
            chooser.choose(held, round == 0 ? 96 : 24, SECOND, round * SECOND);
            sent.add(chooser.isKept(0) ? "squawk" : chooser.isKept(1) ? "address" : "-");
        }

        assertTrue(sent.indexOf("address") < sent.indexOf("squawk"), sent.toString());
        assertEquals(2, Collections.frequency(sent.subList(25, 30), "squawk"), sent.toString());
    }

    private void reply(int address, int squawk) {
        heard.set(Reception.MODE_S_SHORT, 1, 1, new byte[] {0x28, 0, 0, (byte) squawk, 0, 0, (byte) address}, 0, 7);
        int parity = AircraftAddress.parityOverlay(heard);
        add(0x28, 0, 0, squawk, parity >> 16, parity >> 8, parity);
    }

    @Test
    void anEmergencyAndAnAdvisoryLeaveAtOnceEvenFromAStranger() {
        run(10, () -> {});
        run(1, () -> {
            squitter(0xABCDEF, 0xe1, 0x20, 0);
            squitter(7, 0xe2, 0xc0, 0);
        });

        assertEquals(Set.of(0xABCDEF), kept.get(MessageKind.EMERGENCY));
        assertEquals(Set.of(7), kept.get(MessageKind.COLLISION_ADVISORY));
    }
}
