package tally.feeder.measure;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tally.feeder.feed.Feeder;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sim.Traffic;
import tally.feeder.sink.Sink;
import tally.feeder.sink.Sinks;
import tally.feeder.wire.Identity;
import tally.feeder.wire.VerifiedBatch;

/** Traffic in and verifying relays out, all on loopback and in real time, around processes under measurement. */
final class Rig implements AutoCloseable {
    /** As readsb writes. */
    private static final long STEP_MILLIS = 50;

    final LinuxHost host = new LinuxHost((level, line) -> {});
    final Path folder = Files.createTempDirectory("tally-measure");
    final Path archive = folder.resolve("archive");
    final List<Tap> taps = new ArrayList<>();
    final List<Sink> sinks = new ArrayList<>();

    /** Whatever else wants a turn. Each returns its deadline. */
    final List<Part> companions = new ArrayList<>();

    int perSecond;

    private final Traffic traffic;
    /** The receptions that each sink has verified. */
    private final List<AtomicLong> verified = new ArrayList<>();

    private final ByteBuffer bytes = ByteBuffer.allocate(4 << 20);
    private final List<String> relayFlags = new ArrayList<>();
    private final List<Child> children = new ArrayList<>();
    private final long[] latencies = new long[60_000];
    private long stepAt;
    private long dropped;

    Rig(Traffic.Form form) throws IOException {
        traffic = new Traffic(form, System.nanoTime());
    }

    Tap addTap(boolean serial) throws IOException {
        taps.add(serial ? new Tap(folder.resolve("receiver")) : new Tap(host));
        return taps.get(taps.size() - 1);
    }

    Listener addRelay() throws IOException {
        Identity identity = new Identity(host.random(32));
        Listener listener = Loopback.listen(host);
        AtomicLong receptions = new AtomicLong();
        verified.add(receptions);
        sinks.add(new Sink(host, listener, List.of(identity), Sinks.settings("accept = any"), arrival -> {
            receptions.addAndGet(arrival.batch().count());
            time(arrival.batch());
        }));
        relayFlags.addAll(List.of("--relay", Loopback.addressOf(listener) + "=" + identity.publicKey()));
        return listener;
    }

    Child startFeeder(String... flags) throws IOException {
        return startCommand("run", flags);
    }

    Child startCommand(String name, String... flags) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(Child.LAUNCHER, name, "--config", "/dev/null", "--state", folder.toString()));
        command.addAll(relayFlags);
        command.addAll(List.of(flags));
        return start(command);
    }

    /** A sink under this folder's key that admits anybody and archives. */
    Child startSink(String listen, String... flags) throws IOException {
        return startCommand(
                "sink",
                Stream.concat(
                                Stream.of("--listen", listen, "--accept", "any", "--archive", archive.toString()),
                                Stream.of(flags))
                        .toArray(String[]::new));
    }

    /** How a feeder names that sink. It makes the key, so call it first. */
    String sinkAt(String listen) throws IOException {
        Identity identity = new Identity(host.random(32));
        Files.writeString(folder.resolve("key"), identity.toKeyFile());
        return listen + "=" + identity.publicKey();
    }

    /** A feeder inside this process. */
    void addFeeder(String source, String relay) throws BadSetting {
        Entries entries = SettingsFile.read("rig", "source = " + source + "\nrelay = " + relay, FeederSetting.ALL);
        companions.add(new Feeder(host, FeederSettings.read(entries, "rig", null), new Identity(host.random(32)), ""));
    }

    Child start(List<String> command) throws IOException {
        children.add(new Child(command, folder.resolve("log")));
        return children.get(children.size() - 1);
    }

    void runFor(long millis) throws IOException {
        new EventLoop(host, this::poll).runFor(millis);
    }

    void runUntil(BooleanSupplier condition, long timeoutMillis) throws IOException {
        if (!new EventLoop(host, this::poll).runUntil(condition, timeoutMillis)) {
            throw new IOException("gave up waiting. The log:\n" + Files.readString(folder.resolve("log")));
        }
    }

    private long poll(long now) {
        if (now >= stepAt) {
            stepAt = Math.max(stepAt + STEP_MILLIS, now - SECOND);
            int count = (int) (perSecond * STEP_MILLIS / SECOND);
            traffic.write(count, now, bytes.clear());
            taps.forEach(tap -> tap.send(bytes.duplicate().flip(), count));
        }
        long deadline = stepAt;
        for (Tap tap : taps) {
            try {
                deadline = Math.min(deadline, tap.poll() ? NEVER : now + 2);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        for (Part part : Stream.concat(sinks.stream(), companions.stream()).toList()) {
            deadline = Math.min(deadline, part.poll(now));
        }
        return deadline;
    }

    /** Stops the traffic, lets the rest arrive, and returns what the worst-served relay lacks. */
    long drainAndCountLost() throws IOException {
        perSecond = 0;
        runFor(4 * SECOND);
        return taps.get(0).receptions
                - verified.stream().mapToLong(AtomicLong::get).min().orElseThrow()
                - dropped / sinks.size();
    }

    void forgetLatencies() {
        Arrays.fill(latencies, 0);
    }

    /** From the write to the source's socket until the batch is verified, or -1 if nothing came. */
    long latencyPercentile99() {
        long slowest = LongStream.of(latencies).sum() / 100;
        int millis = latencies.length - 1;
        for (long seen = 0; millis >= 0 && (seen += latencies[millis]) <= slowest; ) {
            millis--;
        }
        return millis;
    }

    private void time(VerifiedBatch batch) {
        long now = host.now();
        dropped += batch.dropped();
        batch.forEach(heard -> latencies[(int) Math.min(latencies.length - 1, now - Traffic.millisOf(heard))]++);
    }

    @Override
    public void close() throws IOException {
        sinks.forEach(sink -> sink.close(host.now()));
        children.forEach(Child::terminate);
        children.forEach(Child::exitValue);
        host.close();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        }
    }
}
