package tally.feeder.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import tally.feeder.feed.Feeder;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.feed.status.FeederStatus;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Part;
import tally.feeder.runtime.loop.Watchdog;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;

/** The shipped feeder in a simulated world, with the receivers and relays around it. */
public final class Station {
    public final World world;
    public final FakeReceiver receiver;
    public final List<FakeRelay> named = new ArrayList<>();

    /** Lines of a settings file, beside the source and the relays. */
    public String settings = "";

    private final TreeMap<Long, Audit.Known> known = new TreeMap<>();
    private final Identity identity;
    private Feeder feeder;
    private EventLoop loop;
    private int hosts;

    public Station(long seed, FakeReceiver.Kind kind) {
        world = new World(seed);
        identity = new Identity(world.random(32));
        receiver = new FakeReceiver(world, kind);
        settings = (kind == FakeReceiver.Kind.UAT ? "source = off\nuat = " : "source = ") + receiver.address + "\n";
    }

    public Station() {
        this(1, FakeReceiver.Kind.TCP);
    }

    PublicKey key() {
        return identity.publicKey();
    }

    public FakeRelay addRelay(String name) {
        named.add(addStranger(name));
        return named.get(named.size() - 1);
    }

    /** A relay that the owner has not named. */
    public FakeRelay addStranger(String name) {
        return addStranger(name, "198.51.100." + ++hosts);
    }

    public FakeRelay addStranger(String name, String literal) {
        return new FakeRelay(world, name, literal, new Audit(world, known));
    }

    public Feeder feeder() {
        if (feeder == null) {
            String text = settings
                    + named.stream()
                            .map(relay -> "relay = " + relay.address + "\n")
                            .collect(Collectors.joining());
            try {
                Entries entries = SettingsFile.read("test", text, FeederSetting.ALL);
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

    public void beside(Part part) {
        feeder();
        loop.add(part);
    }

    public void runFor(long millis) {
        runUntil(() -> false, millis);
    }

    public boolean runUntil(BooleanSupplier condition, long timeoutMillis) {
        feeder();
        return loop.runUntil(condition, timeoutMillis);
    }

    public void stop() {
        feeder().stop(loop);
        world.await(world.now());
    }

    /** The same key and disk under a new process. Only for a test that looks at no batch afterwards. */
    public void restart() {
        receiver.burst = 0;
        stop();
        feeder = null;
    }

    public FeederStatus status() {
        return feeder().status();
    }

    public SourceStatus source() {
        return status().sources().get(0);
    }

    public RelayStatus statusOf(FakeRelay relay) {
        return status().relays().stream()
                .filter(each -> each.key().equals(relay.address.key()))
                .findFirst()
                .orElse(null);
    }
}
