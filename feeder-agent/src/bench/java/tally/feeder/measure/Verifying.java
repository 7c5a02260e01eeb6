package tally.feeder.measure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static tally.feeder.limit.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import tally.feeder.beast.Reception;
import tally.feeder.problem.Format;
import tally.feeder.sim.Traffic;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.SignedRecord;

/** {@code verify} on one core: on about a gigabyte of a busy feeder's batches, on a quiet one's, and on one small file. */
public final class Verifying {
    private Verifying() {}

    public static void main(String[] arguments) throws IOException {
        time("2,000 a second", 23_500, 2000);
        time("200 a second", 40_000, 200);
        time("one minute", 60, 200);
    }

    private static void time(String name, int batches, int perBatch) throws IOException {
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            Path file = rig.folder.resolve("a.tally");
            write(file, batches, perBatch, new Identity(rig.host.random(32)));
            long began = rig.host.now();
            int exit = rig.start(List.of("taskset", "-c", "0", Child.LAUNCHER, "verify", file.toString()))
                    .exitValue();
            long millis = rig.host.now() - began;
            assertEquals(0, exit);
            System.out.println(name + ": " + Format.bytes(Files.size(file)) + " in " + millis + " ms, "
                    + Format.bytes(Files.size(file) * SECOND / millis) + " a second");
        }
    }

    private static void write(Path file, int batches, int perBatch, Identity identity) throws IOException {
        BatchWriter writer = new BatchWriter(identity, 1);
        Random random = new Random();
        Reception heard = new Reception();
        byte[] data = new byte[14];
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            out.write(US_ASCII.encode("tally archive 1\n"));
            for (int batch = 0; batch < batches; batch++) {
                for (int i = 0; i < perBatch; i++) {
                    random.nextBytes(data);
                    boolean extended = random.nextInt(5) < 3;
                    heard.set(
                            extended ? Reception.MODE_S_LONG : Reception.MODE_S_SHORT,
                            i,
                            1,
                            data,
                            0,
                            extended ? 14 : 7);
                    writer.add(heard);
                }
                ByteBuffer signed = writer.seal(0, batch * SECOND, 0);
                out.write(new ByteBuffer[] {SignedRecord.head(true, signed.remaining()), signed});
            }
        }
    }
}
