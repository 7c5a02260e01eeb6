package tally.feeder.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import tally.feeder.daemon.Feeder;
import tally.feeder.loop.EventLoop;
import tally.feeder.loop.Part;
import tally.feeder.loop.Watchdog;
import tally.feeder.relay.RelayStatus;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsFile;
import tally.feeder.source.SourceStatus;
import tally.feeder.status.FeederStatus;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;

/** The shipped feeder in a simulated world, with the receivers and relays around it. */
final class Station {
    final World world;
    final FakeReceiver receiver;
    final List<FakeRelay> named = new ArrayList<>();

    /** Lines of a settings file, beside the source and the relays. */
    String settings = "";

    private final TreeMap<Long, Audit.Known> known = new TreeMap<>();
    private final Identity identity;
    private Feeder feeder;
    private EventLoop loop;
    private int hosts;

    Station(long seed, FakeReceiver.Kind kind) {
        world = new World(seed);
        identity = new Identity(world.random(32));
        receiver = new FakeReceiver(world, kind);
        settings = (kind == FakeReceiver.Kind.UAT ? "source = off\nuat = " : "source = ") + receiver.address + "\n";
    }

    Station() {
        this(1, FakeReceiver.Kind.TCP);
    }

    PublicKey key() {
        return identity.publicKey();
    }

    FakeRelay addRelay(String name) {
        named.add(addStranger(name));
        return named.get(named.size() - 1);
    }

    /** A relay that the owner has not named. */
    FakeRelay addStranger(String name) {
        return addStranger(name, "198.51.100." + ++hosts);
    }

    FakeRelay addStranger(String name, String literal) {
        return new FakeRelay(world, name, literal, new Audit(world, known));
    }

    Feeder feeder() {
        if (feeder == null) {
            String text = settings
                    + named.stream()
                            .map(relay -> "relay = " + relay.address + "\n")
                            .collect(Collectors.joining());
            try {
                Entries entries = SettingsFile.read("test", text, Setting.ofFeeder());
                feeder = new Feeder(
                        world, FeederSettings.read(entries, "test", (lat, lon) -> 0), identity, world.savedText);
                loop = new EventLoop(
                        world, feeder, new Watchdog(world, () -> feeder.status().summary()));
            } catch (BadSetting e) {
                throw new IllegalArgumentException(e);
            }
        }
        return feeder;
    }

    void beside(Part part) {
        feeder();
        loop.add(part);
    }

    void runFor(long millis) {
        runUntil(() -> false, millis);
    }

    boolean runUntil(BooleanSupplier condition, long timeoutMillis) {
        feeder();
        return loop.runUntil(condition, timeoutMillis);
    }

    void stop() {
        feeder().stop(loop);
        world.await(world.now());
    }

    /** The same key and disk under a new process. Only for a test that looks at no batch afterwards. */
    void restart() {
        receiver.burst = 0;
        stop();
        feeder = null;
    }

    FeederStatus status() {
        return feeder().status();
    }

    SourceStatus source() {
        return status().sources().get(0);
    }

    RelayStatus statusOf(FakeRelay relay) {
        return status().relays().stream()
                .filter(each -> each.key().equals(relay.address.key()))
                .findFirst()
                .orElse(null);
    }
}
