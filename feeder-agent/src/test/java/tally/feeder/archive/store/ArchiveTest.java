package tally.feeder.archive.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.beast.Reception;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.sim.Surroundings;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

class ArchiveTest {
    private static final long NOON = 1_798_804_800_000L;

    private final Identity feeder = new Identity(new byte[32]);
    private final BatchWriter chain = new BatchWriter(feeder, 7);
    private final byte[] info =
            new ReceiverInfo(feeder.publicKey(), NOON, new Place(1, 2, 3, 0), 1, "test", List.of()).sign(feeder);
    private double freeShare = 0.5;
    private long now;

    @TempDir
    private Path folder;

    private VerifiedBatch seal(BatchWriter from, int receptions) throws ProtocolException {
        Reception heard = new Reception();
        for (int i = 0; i < receptions; i++) {
            heard.set(Reception.MODE_S_LONG, i + 1, 9, new byte[14], 0, 14);
            from.add(heard);
        }
        ByteBuffer sealed = from.seal(0, NOON, 1);
        return new VerifiedBatch(Arrays.copyOfRange(sealed.array(), sealed.position(), sealed.limit()));
    }

    private List<VerifiedBatch> batches(int count, int receptions) throws ProtocolException {
        List<VerifiedBatch> batches = new ArrayList<>();
        while (batches.size() < count) {
            batches.add(seal(chain, receptions));
        }
        return batches;
    }

    private ArchiveWriter open(long limit) {
        ArchiveWriter writer = new ArchiveWriter(Batches.SINK, folder, limit, path -> freeShare);
        writer.maintain(now);
        writer.run(new ArchiveTask.AddInfo(feeder.publicKey(), info), now);
        return writer;
    }

    private ArchiveWriter write(ArchiveWriter writer, List<VerifiedBatch> batches) {
        for (VerifiedBatch batch : batches) {
            now += SECOND;
            writer.maintain(now);
            writer.run(new ArchiveTask.AddBatch(batch, NOON + now), now);
        }
        return writer;
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private VerifyReport verify() throws IOException {
        return Verifier.verify(folder);
    }

    private VerifyReport.Feeder totals() throws IOException {
        return verify().feeders().get(0);
    }

    @Test
    void eachBatchIsKeptOnceAcrossRestartsAndHoursAndEachFileBeginsWithTheInfo() throws IOException {
        List<VerifiedBatch> batches = batches(30, 2000);
        write(open(0), batches.subList(0, 20)).close();
        write(open(0), List.of()).close();
        ArchiveWriter last = write(open(0), batches.subList(12, 25));
        now += HOUR;
        write(last, batches.subList(25, 30)).close();

        assertTrue(verify().verified());
        assertEquals(30L, totals().batches());
        assertEquals(0L, totals().repeatedBatches());
        assertEquals(0L, totals().missingBatches());
        assertEquals(30L, totals().dropped());
        assertEquals(3, files().size());
        for (Path file : files()) {
            assertArrayEquals(info, Arrays.copyOfRange(Files.readAllBytes(file), 19, 19 + info.length));
        }
    }

    @Test
    void aFileIsClosedOnTheHourThoughItsFeederHasGone() throws IOException {
        ArchiveWriter writer = write(open(0), batches(2, 1));
        writer.finishHours(NOON + HOUR - 1, now);
        assertTrue(isOpen(files().get(0)));

        writer.finishHours(NOON + HOUR, now + SECOND);
        assertFalse(isOpen(files().get(0)));
    }

    private static boolean isOpen(Path file) throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors.anyMatch(link -> {
                try {
                    return Files.isSameFile(link, file);
                } catch (IOException closedMeanwhile) {
                    return false;
                }
            });
        }
    }

    @Test
    void aNearlyFullDiskAndAnErrorStopItCountedAndItResumes() throws IOException {
        ArchiveWriter writer = write(open(0), batches(2, 1));
        freeShare = 0.049;
        assertEquals(
                ProblemKind.DISK_NEARLY_FULL,
                write(writer, batches(3, 1)).problem().kind());
        freeShare = 0.051;
        assertNull(write(writer, batches(2, 1)).problem());
        assertEquals(3L, writer.lost());
        assertEquals(3L, totals().missingBatches());

        Path own = files().get(0).getParent();
        writer.close();
        Files.move(own, folder.resolve("elsewhere"));
        Files.createFile(own);
        assertEquals(
                ProblemKind.ARCHIVE_ERROR,
                write(writer, batches(2, 1)).problem().kind());
        Files.delete(own);
        write(writer, batches(20, 1)).close();
        assertTrue(writer.problem() == null);
        assertTrue(verify().verified());
    }

    @ParameterizedTest
    @ValueSource(strings = {"replaced", "moved", "folder removed"})
    void aToolThatCopiesTheCurrentFileAndThenTakesItAwayCostsNoBatch(String how, @TempDir Path elsewhere)
            throws IOException {
        ArchiveWriter writer = write(open(0), batches(100, 1));
        Path file = files().get(0);
        Path copy = Files.copy(file, elsewhere.resolve("copy.tally"));
        write(writer, batches(5, 1));
        if (how.equals("replaced")) {
            Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
        } else {
            Files.delete(file);
            Files.deleteIfExists(how.equals("moved") ? file : file.getParent());
        }
        write(writer, batches(5, 1)).close();

        VerifyReport.Feeder found = Verifier.verify(folder, elsewhere).feeders().get(0);
        assertEquals(110L, found.batches());
        assertEquals(0L, writer.lost());
        assertEquals(1, found.places().size());
        assertEquals(how.equals("replaced") ? 0 : 55, found.repeatedBatches());
    }

    /** A sync notices that its file is gone and begins another, which shows when it is made. */
    @Test
    void theLastOfManyFeedersIsSyncedEarlyEnoughForAPowerCutToCostUnderAMinute() throws IOException {
        ArchiveWriter writer = open(0);
        PublicKey last = feeder.publicKey();
        for (int i = 1; i < 40; i++) {
            VerifiedBatch batch = seal(
                    new BatchWriter(
                            new Identity(ByteBuffer.allocate(32).putInt(i).array()), 1),
                    1);
            last = batch.key();
            writer.run(new ArchiveTask.AddBatch(batch, NOON), now);
        }
        Files.delete(folder.resolve(last.toHex()).resolve(ArchiveFormat.fileName(NOON)));
        while (folder.resolve(last.toHex()).toFile().list().length == 0 && now < HOUR) {
            now += SECOND;
            writer.maintain(now);
        }

        assertTrue(now >= 10 * SECOND, "synced after " + now + " ms");
        assertTrue(now <= 30 * SECOND, "synced after " + now + " ms");
    }

    @Test
    void aFeedersFolderThatCannotBeWrittenCostsNoOtherFeederABatch() throws IOException {
        Identity other = new Identity(Arrays.copyOf(new byte[] {1}, 32));
        BatchWriter otherChain = new BatchWriter(other, 1);
        Path blocked = Files.createFile(folder.resolve(other.publicKey().toHex()));
        ArchiveWriter writer = open(0);
        for (int i = 0; i < 30; i++) {
            write(writer, List.of(seal(otherChain, 1), seal(chain, 1)));
        }

        assertEquals(30, writer.batches());
        assertEquals(30, writer.lost());
        assertTrue(writer.problem().text().contains(blocked.toString()));
    }

    @Test
    void aDiskThatHangsHoldsUpNobodyAndWhatOverflowsIsCounted() throws IOException {
        Host host = Surroundings.healthy().host();
        CompletableFuture<Double> diskAnswers = new CompletableFuture<>();
        VerifiedBatch batch = seal(chain, 2000);
        try (Archive archive = new Archive(host, Batches.SINK, folder, 0, true, path -> diskAnswers.join())) {
            IntStream.range(0, 1000).forEach(i -> archive.add(batch));
            ArchiveStatus status = archive.status(host.now());
            diskAnswers.complete(freeShare);

            assertEquals(ProblemKind.ARCHIVE_TOO_SLOW, status.problem().kind());
            assertEquals(24 << 20, (1000 - status.lostBatches()) * batch.signed().length, 1 << 19);
        }
    }

    @Test
    void whatIsWrittenMakesRoomInTheQueue() throws IOException {
        Host host = Surroundings.healthy().host();
        try (Archive archive = new Archive(host, Batches.SINK, folder, 0, false, path -> freeShare)) {
            for (int added = 1; added <= 600; added++) {
                archive.add(seal(chain, 2000));
                while (archive.status(0).batches() + 100 < added) {
                    assertEquals(0, archive.status(0).lostBatches());
                    Thread.yield();
                }
                assertFalse(archive.isBusy());
            }
        }
    }

    @Test
    void aLimitDeletesTheOldestOfItsOwnFilesAndNothingElse() throws IOException {
        Path own = Files.createDirectory(folder.resolve(feeder.publicKey().toHex()));
        List<Path> foreign = List.of(
                Files.writeString(own.resolve("20000101T000000.000Z.tally"), "notes"),
                Files.write(own.resolve("0.tally"), ArchiveFormat.heading(1)));
        ArchiveWriter writer = write(open(1_000_000), batches(100, 1000));
        writer.close();
        List<Path> before = files();
        List<String> events = new ArrayList<>();
        Housekeeper housekeeper = new Housekeeper(folder, 1_000_000, false, writer, events::add);
        housekeeper.work(NOON + now, now);

        assertEquals(before.size() - files().size(), events.size());
        assertTrue(events.get(0).startsWith("deleted " + own.resolve("20270101T120001")));
        assertEquals(950_000, housekeeper.sizeBytes(), 100_000);

        assertTrue(files().containsAll(foreign));
        assertEquals(
                950_000,
                files().stream().mapToLong(file -> file.toFile().length()).sum(),
                100_000);
        assertEquals(0, totals().missingBatches());
    }

    @Test
    void theLimitCountsAgainBeforeItDeletesAndAFileNamedFor1970IsNotTheOldest() throws IOException {
        ArchiveWriter writer = open(0);
        List<String> events = new ArrayList<>();
        Housekeeper housekeeper = new Housekeeper(folder, 1_000_000, false, writer, events::add);
        Path own = folder.resolve(feeder.publicKey().toHex());
        for (long named : new long[] {0, NOON - DAY, NOON - HOUR}) {
            try (RecordFile file = new RecordFile(own, named)) {
                for (int i = 0; i < 12; i++) {
                    file.append(
                            SignedRecord.BATCH,
                            Batches.seal(chain, named == 0 ? NOON : named, Batches.modeS(1000))
                                    .signed());
                }
            }
        }
        housekeeper.work(NOON, now);
        Files.delete(files().get(2));
        housekeeper.work(NOON, write(writer, batches(12, 1000)).bytes());
        assertEquals(List.of(), events);

        write(writer, batches(12, 1000)).close();
        housekeeper.work(NOON, HOUR);
        assertTrue(events.size() == 1, events.toString());
        assertTrue(events.get(0).contains(ArchiveFormat.fileName(NOON - DAY)), events.toString());
    }
}
