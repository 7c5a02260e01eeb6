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
        boolean verified,
        List<Feeder> feeders,
        List<Fault> faults,
        long faultCount,
        List<Fault> tornTails,
        List<Path> skipped) {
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
            long repeatedBatches,
            @Nullable String name,
            List<Gap> gaps,
            List<PlaceSpan> places,
            @Nullable List<Aircraft> aircraft) {}

    /** Between two batches that are there. At a restart it may have 0, since no chain says how the earlier boot ended. */
    public record Gap(long fromMs, long toMs, long batches) {}

    /** A place, and the first and the last batch of a run that has it. */
    public record PlaceSpan(Place place, long fromMs, long toMs) {}

    /** One that was asked for and heard. */
    public record Aircraft(String address, long firstMs, long lastMs, long receptions) {}

    /** A place in a file, and what is wrong there. */
    public record Fault(Path file, long offset, String problem) {}
}
