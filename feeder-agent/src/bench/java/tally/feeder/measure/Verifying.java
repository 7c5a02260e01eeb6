package tally.feeder.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static tally.feeder.runtime.Millis.HOUR;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import tally.feeder.archive.Batches;
import tally.feeder.archive.format.ArchiveReader;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.log.Format;
import tally.feeder.sim.Traffic;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;
import tally.feeder.wire.ReceiverInfo;
import tally.feeder.wire.SignedRecord;

/**
 * The archive's speeds through its commands: {@code verify} and each output on format 1, packing, and the same on
 * format 2.
 */
public final class Verifying {
    private static final long NOON = 1_796_126_400_000L;

    private final Rig rig;
    private final Identity identity;
    private final BatchWriter writer;
    private final Traffic traffic = new Traffic(Traffic.Form.BEAST, 1);

    private Verifying(Rig rig) {
        this.rig = rig;
        identity = new Identity(rig.host.random(32));
        writer = new BatchWriter(identity, 1);
    }

    /** The arguments are the receptions a second, the hours, and the batches in each. */
    public static void main(String[] arguments) throws IOException {
        int[] given = {2000, 3, 3600};
        Arrays.setAll(given, i -> i < arguments.length ? Integer.parseInt(arguments[i]) : given[i]);
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            Verifying bench = new Verifying(rig);
            for (int hour = 0; hour < given[1]; hour++) {
                bench.write(NOON + hour * HOUR - given[1] * HOUR, given[2], given[0]);
            }
            String earlier = System.getenv("EARLIER");
            if (earlier != null) {
                bench.time("the other launcher", earlier, given[1] * given[2]);
            }
            bench.time("format 1", Child.LAUNCHER, given[1] * given[2]);
            bench.pack();
            bench.time("format 2", Child.LAUNCHER, given[1] * given[2]);
            bench.time("one minute", Child.LAUNCHER, 60, "--from", "2026-12-01 11:00", "--to", "2026-12-01 11:01");
            for (String flags : List.of(
                    "--aircraft abcdef",
                    "--flights",
                    "--near 50,8",
                    "--kml",
                    "--beast",
                    "--replay",
                    "--csv",
                    "--extract " + rig.folder.resolve("excerpt"))) {
                bench.time(flags.split(" ")[0], Child.LAUNCHER, given[1] * given[2], flags.split(" "));
            }
        }
    }

    private void write(long from, int batches, int perBatch) throws IOException {
        Path folder = rig.archive.resolve(identity.publicKey().toHex());
        try (RecordFile file = new RecordFile(folder, from)) {
            file.append(
                    SignedRecord.INFO,
                    new ReceiverInfo(identity.publicKey(), from, null, 1, "bench", List.of()).sign(identity));
            for (int batch = 1; batch <= batches; batch++) {
                for (int i = 0; i < perBatch; i++) {
                    writer.add(traffic.modeS(12_000_000L * batch + 12_000_000L * i / perBatch));
                }
                file.append(
                        SignedRecord.BATCH,
                        Batches.seal(writer, from + batch * SECOND, List.of()).signed());
            }
        }
    }

    private void pack() throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(rig.archive)) {
            files = all.filter(Files::isRegularFile).toList();
        }
        files.forEach(file -> file.toFile().setLastModified(NOON));
        long before = files.stream().mapToLong(file -> file.toFile().length()).sum();
        List<Path> left = new ArrayList<>(files);
        Child sink = rig.startSink(Loopback.unused());
        long began = rig.host.now();
        while (!left.isEmpty()) {
            rig.runFor(500);
            for (Path file : List.copyOf(left)) {
                if (ArchiveReader.timesOf(file).earliest() > 0) {
                    left.remove(file);
                }
            }
        }
        System.out.println("packing: " + (rig.host.now() - began) + " ms, " + Format.bytes(before) + " to "
                + Format.bytes(
                        files.stream().mapToLong(file -> file.toFile().length()).sum()));
        sink.terminate();
    }

    private void time(String name, String launcher, long batches, String... flags) throws IOException {
        long began = rig.host.now();
        Process verify = new ProcessBuilder(
                        Stream.concat(Stream.of(launcher, "verify", rig.archive.toString()), Stream.of(flags))
                                .toList())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        long peak = 0;
        while (verify.isAlive()) {
            peak = Math.max(peak, Child.peakMebibytes(verify.pid()));
            LockSupport.parkNanos(20_000_000);
        }
        long millis = rig.host.now() - began;
        assertEquals(0, verify.exitValue(), name);
        System.out.println(name + ": " + millis + " ms, " + Format.count(batches * SECOND / millis)
                + " batches a second, " + peak + " MiB");
    }
}
