package tally.feeder.archive.query;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.wire.PublicKey;

/** What did not verify, and what is no fault and yet must be said: torn tails, and files that were passed over. */
final class FaultList {
    /** Past this many entries in a list, further ones are only counted. */
    static final int MAX_LISTED = 1000;

    private final List<VerifyReport.Fault> listed = new ArrayList<>();
    private final List<VerifyReport.Fault> tornTails = new ArrayList<>();
    private long count;
    private final List<Path> skipped = new ArrayList<>();

    void add(Path file, long offset, String problem) {
        if (count++ < MAX_LISTED) {
            listed.add(new VerifyReport.Fault(file, offset, problem));
        }
    }

    void addUnreadable(Path file, long offset, IOException cause) {
        add(file, offset, "cannot be read: " + TextFiles.explain(cause));
    }

    void addTornTail(Path file, long offset) {
        if (tornTails.size() < MAX_LISTED) {
            tornTails.add(new VerifyReport.Fault(
                    file, offset, "a torn tail, as a crash or a file that is still being written leaves"));
        }
    }

    void addSkipped(Path file) {
        if (skipped.size() < MAX_LISTED) {
            skipped.add(file);
        }
    }

    VerifyReport report(List<VerifyReport.Feeder> feeders, List<PublicKey> sinks) {
        return new VerifyReport(
                count == 0 && feeders.stream().anyMatch(feeder -> feeder.batches() > 0),
                feeders,
                listed,
                count,
                tornTails,
                skipped,
                sinks);
    }
}
