package tally.feeder.archive.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.DAY;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.MINUTE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.PackedFileWriter;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/** Files that are damaged, copied, forked or no archives at all. */
class VerifierTest {
    private static final long NOON = 1_798_804_800_000L;

    private final Identity feeder = new Identity(new byte[32]);
    private final BatchWriter chain = new BatchWriter(feeder, 7);
    private final byte[] info =
            new ReceiverInfo(feeder.publicKey(), NOON, new Place(1, 2, 3, 0), 1, "test", List.of()).sign(feeder);

    @TempDir
    private Path folder;

    private void store(BatchWriter from, int batches, int receptions) throws IOException {
        try (RecordFile file = new RecordFile(folder.resolve(feeder.publicKey().toHex()), NOON)) {
            file.append(SignedRecord.INFO, info);
            for (int i = 0; i < batches; i++) {
                file.append(
                        SignedRecord.BATCH,
                        Batches.seal(from, NOON, Batches.modeS(receptions)).signed());
            }
        }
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
    void everyAlteredByteIsAFaultInItsRecordAndCostsNoOther() throws IOException {
        store(chain, 3, 2);
        Path file = files().get(0);
        byte[] whole = Files.readAllBytes(file);
        int first = 19 + info.length;
        int each = (whole.length - first) / 3;
        for (int at = 0; at < whole.length; at++) {
            byte[] altered = whole.clone();
            altered[at] ^= (byte) (1 << at % 8);
            Files.write(file, altered);

            VerifyReport findings = verify();
            long offset = at < 16 ? 0 : at < first ? 16 : at - (at - first) % each;
            assertEquals(
                    List.of(offset),
                    findings.faults().stream().map(VerifyReport.Fault::offset).toList(),
                    "byte " + at);
            assertEquals(at < first ? 3 : 2, findings.feeders().get(0).batches(), "byte " + at);
        }
    }

    @Test
    void aTailThatIsCutOrZeroedAnywhereIsNoFault() throws IOException {
        store(chain, 2, 2);
        Path file = files().get(0);
        byte[] whole = Files.readAllBytes(file);
        for (int length = 0; length < whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            assertEquals(List.of(), verify().faults(), "cut at " + length);
        }
        for (int length : new int[] {0, 16, whole.length - 100, whole.length}) {
            Files.write(file, Arrays.copyOf(Arrays.copyOf(whole, length), 4096));
            assertEquals(0L, verify().faultCount(), "zeros from " + length);
            assertEquals(1, verify().tornTails().size(), "zeros from " + length);
        }
    }

    @Test
    void aCopyCountsOnceAndAForkFailsInEitherOrderOfFiles() throws IOException {
        store(chain, 3, 1);
        Path file = files().get(0);
        Files.copy(file, file.resolveSibling("copy.tally"));
        assertTrue(verify().verified());
        assertTrue(totals().batches() == 3);
        assertTrue(totals().repeatedBatches() == 3);

        BatchWriter fork = new BatchWriter(feeder, 7);
        IntStream.range(0, 3).forEach(i -> fork.seal(9, 9, 9));
        byte[] forked = Batches.seal(fork, NOON, Batches.modeS(1)).signed();
        for (String name : List.of("0.tally", "z.tally")) {
            ByteBuffer bytes = ByteBuffer.allocate(19 + forked.length)
                    .put(ArchiveFormat.heading(1))
                    .put(SignedRecord.BATCH.head(forked.length))
                    .put(forked);
            Path other = Files.write(file.resolveSibling(name), bytes.array());
            assertFalse(verify().verified(), name);
            Files.delete(other);
        }
    }

    @Test
    void twoDifferentBatchesUnderOneSequenceAreAForkAndNoRepeat() throws IOException {
        store(chain, 1, 1);
        Path first = Files.move(files().get(0), folder.resolve("first.tally"));
        store(new BatchWriter(feeder, 7), 1, 2);

        assertTrue(Files.exists(first));
        assertTrue(verify().faults().get(0).problem().contains("two different batches"));
        assertEquals(1L, totals().batches());
        assertEquals(0L, totals().repeatedBatches());
    }

    @Test
    void whatCannotBeReadIsAFaultAndALinkThatLoopsCostsNothing() throws IOException, InterruptedException {
        store(chain, 3, 1);
        Files.createSymbolicLink(folder.resolve("a.tally"), folder);
        Files.createSymbolicLink(folder.resolve("unmounted"), folder.resolve("nowhere"));
        Files.createFile(folder.resolve("b.tally.gz"));
        Path pipe = folder.resolve("c.tally");
        assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());

        assertEquals(3L, verify().faultCount());
        assertEquals(3L, totals().batches());
        assertEquals(0L, totals().repeatedBatches());
        assertEquals(1, Verifier.verify(pipe).faultCount());
    }

    @Test
    void noBytesCrashItOrVerify() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 40; round++) {
            byte[] bytes = new byte[random.nextInt(300_000)];
            random.nextBytes(bytes);
            for (int i = 0; round % 2 == 0 && i < bytes.length; i++) {
                bytes[i] &= (byte) (round % 4 == 0 ? 7 : 3);
            }
            Files.write(
                    folder.resolve("a.tally"),
                    ByteBuffer.allocate(16 + bytes.length)
                            .put(ArchiveFormat.heading(1))
                            .put(bytes)
                            .array());

            assertFalse(verify().verified());
            assertTrue(verify().feeders().isEmpty());
        }
    }

    @Test
    void aReceiptThatIsAlteredOrForOtherContentIsAFault() throws IOException {
        VerifiedBatch batch = Batches.seal(chain, NOON, Batches.modeS(1));
        byte[] receipt = Batches.receipt(batch, NOON);
        List<byte[]> wrong = new ArrayList<>(List.of(
                Batches.receipt(Batches.seal(new BatchWriter(feeder, 7), NOON, Batches.modeS(2)), NOON),
                new byte[60_000]));
        IntStream.range(0, receipt.length).forEach(at -> {
            byte[] altered = receipt.clone();
            altered[at] ^= 1;
            wrong.add(altered);
        });
        for (byte[] each : wrong) {
            try (RecordFile file = new RecordFile(folder, NOON)) {
                file.append(SignedRecord.BATCH, batch.signed());
                file.append(SignedRecord.RECEIPT, each);
                file.append(SignedRecord.INFO, info);
            }
            assertEquals(1, verify().faultCount());
            assertEquals(1, totals().unreceiptedBatches());
            Files.delete(files().get(0));
        }
    }

    @Test
    void aHeadThatStatesAnotherDayDoesNotHideAPackedFileFromASelection() throws IOException {
        store(chain, 3, 1);
        Path plain = files().get(0);
        Path packed = folder.resolve("packing");
        try (FileChannel out = FileChannel.open(packed, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            PackedFileWriter.write(plain, out);
        }
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(packed))
                .putLong(20, NOON - DAY)
                .putLong(28, NOON - DAY);
        CRC32 checksum = new CRC32();
        checksum.update(bytes.array(), 16, 32);
        Files.write(plain, bytes.putInt(48, (int) checksum.getValue()).array());
        try (RecordFile nearer = new RecordFile(plain.getParent(), NOON - 2 * HOUR)) {
            nearer.append(
                    SignedRecord.BATCH,
                    Batches.seal(new BatchWriter(feeder, 8), NOON - 2 * HOUR, List.of())
                            .signed());
        }
        assertEquals(
                1,
                new Verifier(List.of(folder), Selection.ALL.between(NOON, NOON + MINUTE), percent -> {})
                        .run(Export.NONE)
                        .faultCount());
    }
}
