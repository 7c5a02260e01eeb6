package tally.feeder.archive.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.ArchiveEntry;
import tally.feeder.archive.format.ArchiveFormat;
import tally.feeder.archive.format.ArchiveReader;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.beast.Reception;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.DecoderFormat;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

class PackingTest {
    private static final long NOON = 1_798_804_800_000L;

    private final Identity feeder = new Identity(new byte[32]);
    private final BatchWriter chain = new BatchWriter(feeder, 7);
    private final Random random = new Random(1);
    private final List<String> records = new ArrayList<>();
    private Path file;

    @TempDir
    private Path folder;

    private void store(int batches, IntFunction<VerifiedBatch> make) throws IOException {
        try (RecordFile out = new RecordFile(folder.resolve(feeder.publicKey().toHex()), NOON)) {
            for (int i = 0; i < batches; i++) {
                if (i % 100 == 0) {
                    out.append(
                            SignedRecord.INFO,
                            new ReceiverInfo(feeder.publicKey(), NOON + i, new Place(1, 2, 3, 0), 1, "test", List.of())
                                    .sign(feeder));
                }
                out.append(SignedRecord.BATCH, make.apply(i).signed());
            }
            file = out.path();
        }
        records.addAll(read());
    }

    private void storeMinutes(int minutes) throws IOException {
        store(
                60 * minutes,
                i -> Batches.seal(
                        chain,
                        NOON + i * SECOND,
                        Stream.generate(() -> Batches.anything(random)).limit(3).toList()));
    }

    private List<String> read() throws IOException {
        List<String> found = new ArrayList<>();
        try (ArchiveReader reader = ArchiveReader.open(file, TimeSpan.ALL)) {
            reader.forEach(entry -> {
                if (!(entry instanceof ArchiveEntry.Info info && info.repeated())) {
                    found.add(HexFormat.of()
                            .formatHex(
                                    entry instanceof ArchiveEntry.Info info
                                            ? info.signed()
                                            : ((ArchiveEntry.Batch) entry)
                                                    .batch()
                                                    .signed()));
                }
            });
        }
        return found;
    }

    @Test
    void anyRecordComesBackByteForByte() throws IOException {
        BatchWriter other = new BatchWriter(new Identity(Arrays.copyOf(new byte[] {1}, 32)), -1);
        store(500, i -> {
            if (random.nextInt(20) == 0) {
                chain.seal(-1, 0, -1);
            }
            long wall = random.nextInt(30) == 0 ? random.nextLong() : NOON + i * SECOND;
            return Batches.seal(
                    random.nextInt(30) == 0 ? other : chain,
                    wall,
                    Stream.generate(() -> Batches.anything(random))
                            .limit(random.nextInt(140))
                            .toList());
        });

        assertTrue(Packer.pack(file));
        assertEquals(ArchiveFormat.PACKED, ArchiveFormat.formatOf(file));
        assertEquals(records, read());
    }

    @Test
    void moreAircraftThanTheTableHoldsComeBack() throws IOException {
        store(
                30,
                i -> Batches.seal(
                        chain,
                        NOON,
                        IntStream.range(0, 3800)
                                .mapToObj(n -> Batches.heard(
                                        '2',
                                        n,
                                        1,
                                        ByteBuffer.allocate(7)
                                                .putInt(3, i * 4000 + n)
                                                .array()))
                                .toList()));

        assertTrue(Packer.pack(file));
        assertTrue(records.equals(read()));
    }

    @ParameterizedTest
    @CsvSource({"1, 2, 40", "D, 34, 100000", "3, 14, 1"})
    void whatIsNotTakenApartOrRepeatsPacksNoWorseThanGzipDoesItsStream(char format, int length, int variety)
            throws IOException {
        ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
        long[] counter = {NOON * 1000 & Reception.COUNTER_MASK};
        try (GZIPOutputStream gzip = new GZIPOutputStream(gzipped)) {
            store(
                    60,
                    i -> Batches.seal(
                            chain,
                            NOON + i * SECOND,
                            IntStream.range(0, 300)
                                    .mapToObj(n -> {
                                        byte[] data = new byte[length];
                                        new Random(random.nextInt(variety)).nextBytes(data);
                                        counter[0] +=
                                                format == 'D' ? 1000L * random.nextInt(7) : random.nextInt(80_000);
                                        Reception heard = Batches.heard(
                                                format, counter[0], 50 + random.nextInt(Math.min(20, variety)), data);
                                        ByteBuffer bytes = ByteBuffer.allocate(200);
                                        DecoderFormat.write(heard, NOON, bytes);
                                        assertDoesNotThrow(() -> gzip.write(bytes.array(), 0, bytes.position()));
                                        return heard;
                                    })
                                    .toList()));
        }

        assertTrue(Packer.pack(file), Files.size(file) + " against " + gzipped.size());
        assertTrue(Files.size(file) - 61 * 64 <= gzipped.size(), Files.size(file) + " against " + gzipped.size());
    }

    @Test
    void anyAlteredByteOrCutIsAFaultAndCostsAMinuteAtMost() throws IOException {
        storeMinutes(3);
        Packer.pack(file);
        byte[] whole = Files.readAllBytes(file);
        for (int at = 0; at < whole.length; at += at < 100 ? 1 : 997) {
            byte[] altered = whole.clone();
            altered[at] ^= (byte) (1 << at % 8);
            Files.write(file, altered);
            VerifyReport report = Verifier.verify(folder);
            assertFalse(report.verified(), "byte " + at);
            assertTrue(report.feeders().get(0).batches() >= 120, "byte " + at);
            assertTrue(report.feeders().get(0).place() != null, "byte " + at);

            Files.write(file, Arrays.copyOf(whole, at));
            assertFalse(Verifier.verify(folder).verified(), "cut at " + at);
        }
    }

    @Test
    void aPackedFileKeepsItsPermissions() throws IOException {
        storeMinutes(1);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

        assertTrue(Packer.pack(file));

        assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    }

    @Test
    void aFileWithATornTailIsLeftAsItIs() throws IOException {
        storeMinutes(1);
        byte[] torn = Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 10);
        Files.write(file, torn);

        assertFalse(Packer.pack(file));
        assertArrayEquals(torn, Files.readAllBytes(file));
        assertEquals(1, file.getParent().toFile().list().length);
    }

    @ParameterizedTest
    @CsvSource({"9, true, 3", "10, true, 4", "10, false, 3"})
    void aFileIsPackedTenMinutesAfterItsLastWriteAndWhatAKillLeftIsRemoved(int minutes, boolean packs, int format)
            throws IOException {
        storeMinutes(2);
        Files.setLastModifiedTime(file, FileTime.fromMillis(NOON));
        Files.createFile(file.resolveSibling(Packer.TEMPORARY));
        Housekeeper housekeeper = new Housekeeper(
                folder, 0, packs, new ArchiveWriter(Batches.SINK, folder, 0, path -> 1), event -> fail(event));
        housekeeper.work(NOON + minutes * MINUTE, 0);

        assertEquals(format, ArchiveFormat.formatOf(file));
        assertEquals(1, file.getParent().toFile().list().length);
        assertEquals(Files.size(file), housekeeper.sizeBytes());
        ResumePoint end = ResumePointFinder.find(feeder.publicKey(), file.getParent());
        assertEquals(119L, end.heads().get(0).sequence());
        assertEquals(NOON, end.writtenMillis());
    }

    @Test
    void outsideTheSelectedTimeOnlyHeadsAreRead() throws IOException {
        storeMinutes(5);
        Packer.pack(file);
        List<ArchiveEntry> entries = new ArrayList<>();
        try (ArchiveReader reader = ArchiveReader.open(file, new TimeSpan(NOON + 130 * SECOND, NOON + 140 * SECOND))) {
            reader.forEach(entries::add);
        }

        entries.removeIf(entry -> entry instanceof ArchiveEntry.PassedOver);
        assertEquals(61, entries.size());
    }
}
