package tally.feeder.measure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sim.Traffic;

/** Kills an archiving sink fifty times at random moments, and wants an archive that verifies and repeats nothing. */
public final class Kills {
    private Kills() {}

    public static void main(String[] arguments) throws IOException, BadSetting {
        try (Rig rig = new Rig(Traffic.Form.BEAST)) {
            String listen = Loopback.unused();
            String relay = rig.sinkAt(listen);
            String source = rig.addTap(false).address;
            rig.perSecond = 5000;
            Random random = new Random();
            for (int kill = 0; kill < 50; kill++) {
                Child sink = rig.startSink(listen);
                // A new feeder now and then, because an old one's waits grow with each short session.
                if (kill % 3 == 0) {
                    rig.runFor(400);
                    rig.addFeeder(source, relay);
                }
                rig.runFor(random.nextInt(5000));
                sink.kill();
            }
            VerifyReport findings = Verifier.verify(rig.archive);
            assertEquals(List.of(), findings.faults());
            assertTrue(findings.verified()
                    && findings.feeders().stream().allMatch(totals -> totals.repeatedBatches() == 0));
            System.out.println(findings.feeders().stream()
                            .mapToLong(totals -> totals.batches())
                            .sum() + " batches verify after 50 kills, none twice; torn tails: "
                    + findings.tornTails().size());
        }
    }
}
