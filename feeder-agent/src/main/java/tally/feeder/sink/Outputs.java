package tally.feeder.sink;

import static tally.feeder.limit.Millis.SECOND;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.loop.Host;
import tally.feeder.loop.Listener;
import tally.feeder.loop.Part;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.VerifiedBatch;

/** The ports on which decoders read what the sink has verified. */
public final class Outputs implements Part {
    /** Decoders give up on a source after two minutes of silence. */
    private static final long HEARTBEAT_MILLIS = 30 * SECOND;
    /** For all readers together. */
    private static final int MAX_BACKLOG_BYTES = 24 << 20;

    private final Host host;
    private final List<OutputPort> ports = new ArrayList<>();
    private final BatchExport export = new BatchExport();
    private long heartbeatAt;

    public Outputs(Host host) {
        this.host = host;
        heartbeatAt = host.now() + HEARTBEAT_MILLIS;
    }

    public void add(SinkSettings.Output setting, Listener listener) {
        ports.add(new OutputPort(
                host,
                setting,
                listener,
                () -> MAX_BACKLOG_BYTES
                        - ports.stream().mapToLong(OutputPort::heldBytes).sum()));
    }

    @Override
    public long poll(long now) {
        boolean beating = now >= heartbeatAt;
        heartbeatAt = beating ? now + HEARTBEAT_MILLIS : heartbeatAt;
        long deadline = heartbeatAt;
        for (OutputPort port : ports) {
            if (beating && !port.setting().uat()) {
                ByteBuffer heartbeat = ByteBuffer.allocate(BeastEncoder.MAX_FRAME_BYTES);
                BeastEncoder.heartbeat(heartbeat);
                port.send(heartbeat.flip());
            }
            deadline = Math.min(deadline, port.poll(now));
        }
        return deadline;
    }

    /** {@code name} is its feeder's, or empty. */
    public void serve(VerifiedBatch batch, String name) {
        for (OutputPort port : ports) {
            SinkSettings.Output setting = port.setting();
            boolean shared = setting.feeder().isEmpty();
            if (shared || setting.feeder().equals(name)) {
                if (!port.hasReader() || !port.send(export.encode(batch, setting.uat(), shared))) {
                    port.countUnread(BatchExport.count(batch, setting.uat()));
                }
            }
        }
    }

    public List<OutputStatus> statuses() {
        return ports.stream().map(OutputPort::status).toList();
    }
}
