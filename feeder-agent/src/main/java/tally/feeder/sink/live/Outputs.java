package tally.feeder.sink.live;

import static tally.feeder.runtime.Millis.NEVER;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tally.feeder.runtime.BoundedMap;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Part;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;

/**
 * The ports on which decoders read what the sink has verified. Each reception leaves a fixed time after it was heard.
 */
public final class Outputs implements Part {
    /** This limit applies to all readers together. */
    private static final int MAX_BACKLOG_BYTES = 24 << 20;

    /** This is as many feeders as a sink remembers. */
    private static final int MAX_GPS_FEEDERS = 2048;

    /** Opens a port to listen on. */
    public interface PortOpener {
        Listener open(Endpoint endpoint) throws IOException;
    }

    private final Host host;
    private final PortOpener opener;
    private final List<BandOutputs> bands = List.of(new BandOutputs(false), new BandOutputs(true));
    private final Set<PublicKey> gpsFeeders = Collections.newSetFromMap(new BoundedMap<>(MAX_GPS_FEEDERS));
    private List<OutputPort> ports = List.of();

    public Outputs(Host host, PortOpener opener) {
        this.host = host;
        this.opener = opener;
    }

    /**
     * Serves exactly these outputs from now on. A port that stays keeps its readers. If a new port cannot be opened,
     * nothing changes.
     */
    public void apply(List<OutputSetting> settings) throws IOException {
        Map<Endpoint, OutputPort> former = new HashMap<>();
        ports.forEach(port -> former.put(port.setting().endpoint(), port));
        List<OutputPort> next = new ArrayList<>();
        try {
            for (OutputSetting setting : settings) {
                OutputPort kept = former.get(setting.endpoint());
                next.add(
                        kept != null
                                ? kept
                                : new OutputPort(
                                        host, setting, opener.open(setting.endpoint()), this::roomForBacklogs));
            }
        } catch (IOException e) {
            next.stream().filter(port -> !ports.contains(port)).forEach(OutputPort::close);
            throw e;
        }
        ports.stream().filter(port -> !next.contains(port)).forEach(OutputPort::close);
        ports = next;
        for (int i = 0; i < ports.size(); i++) {
            ports.get(i).rebind(settings.get(i));
        }
        announceClocks();
        bands.forEach(band -> band.use(ports));
    }

    @Override
    public long poll(long now) {
        return play(now, now);
    }

    public void serve(Arrival arrival) {
        long now = host.now();
        bands.forEach(band -> band.add(arrival, now));
    }

    public void describe(ReceiverInfo info) {
        if (info.clock() == ClockClass.RADARCAPE_GPS.number()
                ? gpsFeeders.add(info.key())
                : gpsFeeders.remove(info.key())) {
            announceClocks();
        }
    }

    /** Sends what still waits. */
    public void finish() {
        play(NEVER, host.now());
    }

    public List<OutputStatus> statuses(Map<PublicKey, String> names) {
        return ports.stream().map(port -> port.status(names)).toList();
    }

    private void announceClocks() {
        ports.forEach(port -> port.setGps(gpsFeeders.contains(port.setting().feeder())));
    }

    private long roomForBacklogs() {
        return MAX_BACKLOG_BYTES
                - ports.stream().mapToLong(OutputPort::heldBytes).sum();
    }

    private long play(long until, long now) {
        long deadline = NEVER;
        for (int i = 0; i < bands.size(); i++) {
            deadline = Math.min(deadline, bands.get(i).play(until, now));
        }
        for (int i = 0; i < ports.size(); i++) {
            deadline = Math.min(deadline, ports.get(i).poll(now));
        }
        return deadline;
    }
}
