package tally.feeder.sink;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.archive.store.ResumePoint;
import tally.feeder.runtime.loop.Link;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.ChainLink;
import tally.feeder.wire.Identity;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.VerifiedBatch;
import tally.feeder.wire.WireRecord;

class SinkTest extends SinkFixture {
    SinkTest() throws IOException {}

    @Test
    void aBatchComesOutOnceUnderItsFeedersIdWhicheverKeyWasDialled() throws Exception {
        Link beast = dial(beastPort);
        Link uat = dial(uatPort);
        add('1', 2);
        add('D', 18);
        add('3', 2);
        add('Z', 14);
        WireRecord batch = seal(writer);
        new Client(feeder, old).send(batch).sync();
        new Client(feeder, current).send(batch).sync();

        String id = HexFormat.of().toHexDigits(feeder.publicKey().prefix()).replaceAll("\\G((?:..)*?)1a", "$11a1a");
        assertEquals("1ae3" + id + "1a310000000f4240ff0000", HexFormat.of().formatHex(drain(beast)));
        assertEquals("-" + "00".repeat(18) + ";rssi=0.0;t=1.000;\n", new String(drain(uat), US_ASCII));
    }

    @Test
    void aGapIsReportedAndTheChainGoesOn() throws Exception {
        Client client = new Client(feeder, current).send(seal(writer));
        seal(writer);
        seal(writer);
        client.send(seal(writer)).send(seal(writer)).sync();

        assertEquals(3L, (long) verified.size());
        assertEquals(2L, status().missingBatches());
        assertTrue(host.log.toString().contains("a gap of 2 batches before sequence 3"));
    }

    @Test
    void dropsAddUpAndTheJournalHasTheTotalsEveryFiveMinutes() throws Exception {
        Client client = new Client(feeder, current);
        for (int dropped : new int[] {3, 4}) {
            add('1', 2);
            client.send(new WireRecord.Batch(bytesOf(writer.seal(0, 1000, dropped))));
        }
        client.sync();
        assertEquals(7, status().dropped());

        List<Long> lines = new ArrayList<>();
        for (int minute = 0; minute < 10; minute += 2) {
            host.skip(120 * SECOND);
            sink.poll(host.now());
            lines.add(host.log.stream()
                    .filter(line -> line.contains("In all: 2 receptions verified in 2 batches"))
                    .count());
        }
        assertEquals(List.of(0L, 0L, 1L, 1L, 1L), lines);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bad signature", "another key", "does not fit", "two different"})
    void whatDoesNotVerifyEndsTheSession(String fault) throws Exception {
        Client client = new Client(feeder, current).send(seal(writer));
        BatchWriter fork = new BatchWriter(fault.equals("another key") ? old : feeder, 7);
        if (fault.equals("does not fit")) {
            fork.seal(9, 9, 9);
        }
        byte[] bytes = bytesOf(fork.seal(1, 1, 1));
        bytes[60] ^= (byte) (fault.equals("bad signature") ? 1 : 0);

        assertEquals(
                WireRecord.Goodbye.PROTOCOL,
                client.send(new WireRecord.Batch(bytes)).goodbye());
        assertEquals(1, verified.size());
        assertTrue(host.log.toString().contains(fault), host.log.toString());
    }

    @Test
    void anUnlistedKeyIsToldSo() throws Exception {
        Client client = new Client(old, current);

        assertEquals(List.of(new WireRecord.Goodbye(WireRecord.Goodbye.REFUSED, 30)), client.heard);
        assertTrue(host.log
                .toString()
                .matches(".*turned away 127.0.0.1: .*"
                        + Pattern.quote(old.publicKey().toString()) + ".*"));
    }

    @Test
    void aFeederDescribesItselfAndNobodyElse() throws Exception {
        Client client = new Client(feeder, current);
        for (Identity signer : List.of(feeder, old)) {
            client.send(new WireRecord.Info(
                    new ReceiverInfo(signer.publicKey(), 1, null, 1, "mine", List.of()).sign(signer)));
        }

        assertEquals(WireRecord.Goodbye.PROTOCOL, client.goodbye());
        assertEquals("mine", status().software());
        assertEquals("dump1090", status().clock());
    }

    @Test
    void aGapCountsFromWhereTheArchiveEnds() throws Exception {
        byte[] hash = new VerifiedBatch(bytesOf(writer.seal(0, 1000, 0))).hash();
        sink.resume(new ResumePoint(feeder.publicKey(), List.of(new ChainLink(7, 0, hash, new byte[32])), 1000));
        seal(writer);
        seal(writer);
        new Client(feeder, current).send(seal(writer)).sync();

        assertEquals(2, status().missingBatches());
    }

    @Test
    void oneKeyHoldsThreeSessionsAtMostAndIdleConnectionsKeepNobodyOut() throws Exception {
        for (int i = 0; i < Sink.MAX_STRANGERS + 5; i++) {
            dial(port);
        }
        Client first = new Client(feeder, current);
        for (int i = 0; i < Sink.MAX_PER_KEY; i++) {
            new Client(feeder, current).send(seal(writer)).sync();
        }

        assertEquals(WireRecord.Goodbye.FULL, first.goodbye());
        assertThrows(IOException.class, () -> links.get(0).read(ByteBuffer.allocate(1)));
    }

    @Test
    void aReaderThatDoesNotReadIsDroppedAndCostsAnotherNothing() throws Exception {
        dial(beastPort);
        Link eager = dial(beastPort);
        Client client = new Client(feeder, current);
        long read = 0;
        while (!host.log.toString().contains("fell too far behind")) {
            assertTrue(verified.size() < 1000);
            IntStream.range(0, 2500).forEach(i -> add('3', 14));
            client.send(seal(writer)).sync();
            read += drain(eager).length;
        }

        assertEquals(23.0 * status().receptions(), read, 0.01 * read);
    }

    @Test
    void anOutputForOneFeederIsPlainBeastAndCountsWhatHadNoReader() throws Exception {
        Client client = new Client(feeder, current);
        add('1', 2);
        client.send(seal(writer)).sync();
        Link reader = dial(ownPort);
        sink.reload(Sinks.settings("accept = any"), host.now());
        BatchWriter other = new BatchWriter(old, 1);
        new Client(old, current).send(seal(other)).sync();
        add('1', 2);
        client.send(seal(writer)).sync();

        assertEquals("1a310000000f4240ff0000", HexFormat.of().formatHex(drain(reader)));
        assertEquals(1, outputs.statuses(settings.listed()).get(2).unreadReceptions());
        assertTrue(host.log.contains("output one:3: a reader has connected; 1 receptions had none."));
    }

    @Test
    void aWrongClockReachesTheJournalOnce() throws Exception {
        assertFalse(status().isConnected());
        add('1', 2);
        Client client = new Client(feeder, current).send(seal(writer));
        client.sync();
        for (int i = 0; i < 3; i++) {
            host.skip(10 * SECOND);
            client.sync();
        }

        assertTrue(status().isConnected());
        assertEquals(
                1,
                host.log.stream()
                        .filter(line -> line.contains("its clock differs"))
                        .count(),
                host.log.toString());
    }

    @Test
    void statusShowsWhoFeedsUnderWhichKeyAndWhoIsAway() throws Exception {
        assertEquals(KnownFeederStatus.State.AWAY, status().state());
        new Client(feeder, old).send(seal(writer)).sync();

        assertEquals("Tom's roof", status().name());
        assertEquals(KnownFeederStatus.State.FEEDING, status().state());
        assertTrue(status().oldKey());
        assertTrue(host.log.contains("feeder Tom's roof: connected from 127.0.0.1, to the old key."));
        host.skip(66 * SECOND);
        assertEquals(KnownFeederStatus.State.AWAY, status().state());
    }

    @Test
    void twoLiveChainsAreACloneAndRestartsAreNot() throws Exception {
        Client client = new Client(feeder, current);
        for (int boot = 100; boot < 110; boot++) {
            client.send(seal(new BatchWriter(feeder, boot))).sync();
        }
        assertFalse(status().cloned() || host.log.toString().contains("key --new"));

        BatchWriter twin = new BatchWriter(feeder, 8);
        for (int i = 0; i < 3; i++) {
            client.send(seal(writer)).send(seal(twin)).sync();
        }
        assertTrue(status().cloned());
        assertTrue(host.log.toString().contains("key --new"));
    }

    @Test
    void aReloadEndsOnlyTheSessionsThatItNoLongerAdmits() throws Exception {
        Client goes = new Client(feeder, current);
        sink.reload(Sinks.settings("accept = " + feeder.publicKey() + "\naccept = " + old.publicKey()), host.now());
        Client stays = new Client(old, current);
        sink.reload(Sinks.settings("accept = " + old.publicKey()), host.now());

        assertEquals(WireRecord.Goodbye.REFUSED, goes.goodbye());
        stays.send(seal(new BatchWriter(old, 1))).sync();
        assertEquals(1, verified.size());
    }

    @Test
    void aFullSinkRefusesAStrangerMakesRoomForAListedFeederAndHidesNobodysGap() throws Exception {
        sink.reload(Sinks.settings("accept = any\naccept = " + feeder.publicKey()), host.now());
        Client first = new Client(old, current);
        for (int i = 1; i < Sink.MAX_FEEDERS; i++) {
            new Client(new Identity(host.random(32)), current);
        }
        assertEquals(WireRecord.Goodbye.FULL, new Client(current, current).goodbye());

        new Client(feeder, current).send(seal(writer)).sync();
        BatchWriter gappy = new BatchWriter(old, 1);
        first.send(seal(gappy));
        seal(gappy);
        first.send(seal(gappy)).sync();

        assertEquals(256, sink.feeders());
        assertEquals(3L, (long) verified.size());
        assertTrue(host.log.toString().contains("a gap of 1 batches"));
    }

    @Test
    void strangersDoNotPushOutAConnectionThatHasProvedAListedKey() throws Exception {
        new Client(feeder, current, () -> {
                    for (int i = 0; i < Sink.MAX_STRANGERS + 20; i++) {
                        dial(port);
                    }
                    return true;
                })
                .send(seal(writer))
                .sync();

        assertEquals(1, verified.size());
    }

    @Test
    void duringARotationAFeederCountsAsOnTheOldKeyUntilItIsSeenOnTheNew() throws Exception {
        assertTrue(status().oldKey());
        new Client(feeder, current).sync();
        host.skip(66 * SECOND);

        assertEquals(KnownFeederStatus.State.AWAY, status().state());
        assertFalse(status().oldKey());
    }

    @Test
    void anOverlongInfoIsIgnored() throws Exception {
        ReceiverInfo info =
                new ReceiverInfo(feeder.publicKey(), 1, null, 1, "long", Collections.nCopies(100, old.publicKey()));
        new Client(feeder, current)
                .send(new WireRecord.Info(info.sign(feeder)))
                .send(seal(writer))
                .sync();

        assertNull(status().software());
        assertEquals(1, verified.size());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatTheKernelHasTakenIsReadBeforeAStopAndBeforeANewerSession(boolean stop) throws Exception {
        Client older = new Client(feeder, current);
        Client newer = new Client(feeder, current);
        for (int batch = 0; batch < 20; batch++) {
            IntStream.range(0, 100).forEach(i -> add('3', 14));
            older.sendUnread(seal(writer));
        }
        newer.sendUnread(seal(writer));
        if (stop) {
            sink.close(host.now());
        } else {
            until(() -> status().missingBatches() > 0 || verified.size() == 21);
        }

        assertEquals(21, verified.size());
    }
}
