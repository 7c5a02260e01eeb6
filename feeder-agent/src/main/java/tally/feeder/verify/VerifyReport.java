package tally.feeder.verify;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.Place;
import tally.feeder.wire.PublicKey;

/**
 * What {@code verify} found. The names are those of its JSON.
 *
 * @param verified true if something verified and nothing failed to
 */
public record VerifyReport(
        boolean verified, List<Feeder> feeders, List<Fault> faults, long faultCount, List<Fault> tornTails) {
    /** One feeder's totals. Times are those that it stated, and the place, clock and software those of its latest receiver info. */
    public record Feeder(
            PublicKey key,
            @Nullable Place place,
            @Nullable String clock,
            @Nullable String software,
            boolean placeChanged,
            long boots,
            long firstMs,
            long lastMs,
            long batches,
            long receptions,
            long dropped,
            long missingBatches,
            long repeatedBatches) {}

    /** A place in a file, and what is wrong there. */
    public record Fault(Path file, long offset, String problem) {}
}
