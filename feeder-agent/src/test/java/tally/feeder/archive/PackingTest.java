package tally.feeder.archive;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static tally.feeder.limit.Millis.MINUTE;
import static tally.feeder.limit.Millis.SECOND;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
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
import tally.feeder.beast.AircraftAddress;
import tally.feeder.beast.Reception;
import tally.feeder.verify.Verifier;
import tally.feeder.verify.VerifyReport;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.DecoderFormat;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Place;
import tally.feeder.wire.ReceiverInfo;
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

    /** Anything that a signed batch can hold, much of it Mode S of a few aircraft, with a right parity or not. */
    private Reception anything() {
        byte[] data = new byte[new int[] {0, 2, 7, 7, 14, 14, 14, 14, 34, 432}[random.nextInt(10)]];
        random.nextBytes(data);
        boolean modeS = (data.length == 7 || data.length == 14) && random.nextInt(8) > 0;
        Reception heard = Batches.heard(
                modeS ? (data.length == 7 ? '2' : '3') : "123DUx\u00ff".charAt(random.nextInt(7)),
                random.nextLong() >>> 16 >> random.nextInt(48),
                random.nextInt(256),
                data);
        if (modeS) {
            data[0] = (byte)
                    (new int[] {0, 4, 5, 11, 16, 17, 17, 18, 20, 21}[random.nextInt(10)] << 3 | random.nextInt(8));
            Arrays.fill(data, 1, 3 + random.nextInt(data.length - 5), (byte) 0);
            data[3] &= 3;
            int overlay = AircraftAddress.parityOverlay(heard) ^ (random.nextBoolean() ? 0 : random.nextInt(4));
            IntStream.range(0, 3).forEach(i -> data[data.length - 1 - i] ^= (byte) (overlay >> 8 * i));
        }
        return heard;
    }

    private void store(int batches, IntFunction<VerifiedBatch> make) throws IOException {
        try (RecordFile out = new RecordFile(folder.resolve(feeder.publicKey().toHex()), NOON)) {
            for (int i = 0; i < batches; i++) {
                if (i % 100 == 0) {
                    out.append(
                            false,
                            new ReceiverInfo(feeder.publicKey(), NOON + i, new Place(1, 2, 3, 0), 1, "test", List.of())
                                    .sign(feeder));
                }
                out.append(true, make.apply(i).signed());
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
                        Stream.generate(this::anything).limit(3).toList()));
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
                    Stream.generate(this::anything).limit(random.nextInt(140)).toList());
        });

        assertTrue(Packer.pack(file));
        assertEquals(List.of(2, records), List.of(ArchiveFormat.formatOf(file), read()));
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

        assertTrue(Packer.pack(file) && records.equals(read()));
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

        assertTrue(
                Packer.pack(file) && Files.size(file) - 61 * 64 <= gzipped.size(),
                Files.size(file) + " against " + gzipped.size());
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
            assertTrue(
                    !report.verified()
                            && report.feeders().get(0).batches() >= 120
                            && report.feeders().get(0).place() != null,
                    "byte " + at);

            Files.write(file, Arrays.copyOf(whole, at));
            assertFalse(Verifier.verify(folder).verified(), "cut at " + at);
        }
    }

    /** The checksum stops any accident, so these blocks are altered behind it. */
    @Test
    void aHostileBlockGivesEntriesOrDamageInBoundedMemory() throws ProtocolException {
        BlockPacker packer = new BlockPacker(null);
        IntStream.range(0, 5)
                .forEach(i -> packer.add(Batches.seal(
                        chain, NOON, Stream.generate(this::anything).limit(30).toList())));
        ByteBuffer block = packer.finish().position(BlockHead.BYTES);
        byte[] packed = Arrays.copyOfRange(block.array(), block.position(), block.limit());
        int damaged = 0;
        for (int round = 0; round < 3000; round++) {
            Columns from = Columns.inflate(packed);
            Columns altered = new Columns();
            Columns.Name victim = Columns.Name.values()[round % Columns.Name.values().length];
            for (Columns.Name name : Columns.Name.values()) {
                while (from.get(name).hasMore()) {
                    int next = from.get(name).get();
                    altered.get(name)
                            .put(
                                    name == victim && random.nextInt(20) == 0
                                            ? random.nextInt(256) | round % 2 << 7
                                            : next);
                }
            }
            List<ArchiveEntry> entries = BlockUnpacker.unpack(altered.deflate(), TimeSpan.ALL, 0);
            damaged += entries.get(entries.size() - 1) instanceof ArchiveEntry.Damage ? 1 : 0;
        }
        assertTrue(damaged > 300, damaged + " damaged");

        Columns bomb = new Columns();
        bomb.get(Columns.Name.KINDS).put(new byte[50 << 20], 0, 50 << 20);
        assertEquals(
                List.of(new ArchiveEntry.Damage(0, "a packed block that is too large")),
                BlockUnpacker.unpack(bomb.deflate(), TimeSpan.ALL, 0));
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
    @CsvSource({"9, true, 1", "10, true, 2", "10, false, 1"})
    void aFileIsPackedTenMinutesAfterItsLastWriteAndWhatAKillLeftIsRemoved(int minutes, boolean packs, int format)
            throws IOException {
        storeMinutes(2);
        Files.setLastModifiedTime(file, FileTime.fromMillis(NOON));
        Files.createFile(file.resolveSibling(Packer.TEMPORARY));
        Housekeeper housekeeper =
                new Housekeeper(folder, 0, packs, new ArchiveWriter(folder, 0, path -> 1), event -> fail(event.text()));
        housekeeper.work(NOON + minutes * MINUTE, 0);

        assertEquals(
                List.of(format, 1, Files.size(file)),
                List.of(
                        ArchiveFormat.formatOf(file),
                        file.getParent().toFile().list().length,
                        housekeeper.sizeBytes()));
        ArchiveEnd end = ArchiveEnds.find(feeder.publicKey(), file.getParent());
        assertEquals(List.of(119L, NOON), List.of(end.heads().get(0).sequence(), end.writtenMillis()));
    }

    @Test
    void outsideTheSelectedTimeOnlyHeadsAreRead() throws IOException {
        storeMinutes(5);
        Packer.pack(file);
        List<ArchiveEntry> entries = new ArrayList<>();
        try (ArchiveReader reader = ArchiveReader.open(file, new TimeSpan(NOON + 130 * SECOND, NOON + 140 * SECOND))) {
            reader.forEach(entries::add);
        }

        assertEquals(61, entries.size());
    }
}
