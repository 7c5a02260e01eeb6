package tally.feeder.sink;

import static tally.feeder.limit.Millis.NEVER;

import java.util.ArrayList;
import java.util.List;
import tally.feeder.loop.Host;
import tally.feeder.loop.Listener;
import tally.feeder.loop.Part;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.ReceiverInfo;

/** The ports on which decoders read what the sink has verified, each reception a fixed time after it was heard. */
public final class Outputs implements Part {
    /** For all readers together. */
    private static final int MAX_BACKLOG_BYTES = 24 << 20;

    private final Host host;
    private final List<OutputPort> ports = new ArrayList<>();
    private final List<Band> bands = List.of(new Band(false), new Band(true));

    public Outputs(Host host) {
        this.host = host;
    }

    public void add(SinkSettings.Output setting, Listener listener) {
        ports.add(new OutputPort(
                host,
                setting,
                listener,
                () -> MAX_BACKLOG_BYTES
                        - ports.stream().mapToLong(OutputPort::heldBytes).sum()));
        bands.forEach(band -> band.use(ports));
    }

    /** The same ports in the same order, which may now serve other keys. */
    public void rebind(List<SinkSettings.Output> settings) {
        for (int i = 0; i < ports.size(); i++) {
            ports.get(i).rebind(settings.get(i));
        }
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
        for (OutputPort port : ports) {
            if (info.key().equals(port.setting().feeder())) {
                port.setGps(info.clock() == ClockClass.RADARCAPE_GPS.number());
            }
        }
    }

    /** Sends what still waits. */
    public void finish() {
        play(NEVER, host.now());
    }

    public List<OutputStatus> statuses(SinkSettings settings) {
        return ports.stream().map(port -> port.status(settings)).toList();
    }

    private long play(long until, long now) {
        long deadline = NEVER;
        for (Band band : bands) {
            deadline = Math.min(deadline, band.play(until, now));
        }
        for (OutputPort port : ports) {
            deadline = Math.min(deadline, port.poll(now));
        }
        return deadline;
    }
}
