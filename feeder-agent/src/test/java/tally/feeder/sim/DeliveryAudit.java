package tally.feeder.sim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.util.Map;
import java.util.TreeMap;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.status.FeederStatus;

/** Holds what the feeder claims against what its named relays have really got. */
public final class DeliveryAudit {
    private final Station station;
    /** When each batch was first seen to have been sealed. */
    private final TreeMap<Long, Long> sealedBy = new TreeMap<>();

    long dueAt;

    public DeliveryAudit(Station station) {
        this.station = station;
    }

    public void check(long intervalMillis) {
        long now = station.world.now();
        dueAt = now + intervalMillis;
        FeederStatus report = station.status();
        sealedBy.putIfAbsent(report.sealedBatches() - 1, now);
        if (sealedBy.size() > 100) {
            sealedBy.pollFirstEntry();
        }
        for (FakeRelay relay : station.named) {
            RelayStatus claim = station.statusOf(relay);
            assertEquals(
                    report.sealedBatches(),
                    claim.sentBatches() + claim.missedBatches() + claim.waitingBatches(),
                    "each batch is sent, missed or waiting");
            if (!relay.swallowed) {
                assertTrue(claim.sentReceptions() <= relay.audit.receptions, "what a relay lacks is counted: " + claim);
                Map.Entry<Long, Long> due = sealedBy.ceilingEntry(
                        Math.max(relay.audit.highest + 1, claim.sentBatches() + claim.missedBatches()));
                boolean overdue = due != null && now - due.getValue() > 8 * SECOND;
                assertFalse(
                        overdue && claim.state() == RelayStatus.State.FEEDING,
                        "feeding is claimed 8 s after an arrival was due");
            }
        }
    }
}
