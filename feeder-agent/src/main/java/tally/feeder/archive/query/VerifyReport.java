package tally.feeder.archive.query;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.report.PlaceInDegrees;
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
        List<Path> skipped,
        List<PublicKey> sinks) {
    /**
     * One feeder's totals. Times are those that it stated, and the place, clock and software those of its latest
     * receiver info.
     */
    public record Feeder(
            PublicKey key,
            @Nullable Place place,
            @Nullable String clock,
            @Nullable String software,
            boolean placeChanged,
            long boots,
            @Nullable Long firstMs,
            @Nullable Long lastMs,
            long batches,
            long receptions,
            long dropped,
            long missingBatches,
            long repeatedBatches,
            @Nullable String name,
            List<Gap> gaps,
            List<PlaceSpan> places,
            @Nullable List<Aircraft> aircraft,
            List<Overlap> overlaps,
            List<Late> late,
            long unreceiptedBatches) {}

    /**
     * Selected time for which the archive cannot vouch. {@code batches} counts those that are known to be lost in the
     * whole gap, also outside the selection.
     */
    public record Gap(long fromMs, long toMs, long batches) {}

    /** Time that two boots, or two parts of one, both state. */
    public record Overlap(long fromMs, long toMs) {}

    /**
     * Batches that reached the sink long after the time that they state, by {@code byS} seconds at worst. That is
     * negative if they came before it.
     */
    public record Late(long fromMs, long toMs, long byS) {}

    /** A place, and the first and the last batch of a run that has it. */
    public record PlaceSpan(BigDecimal lat, BigDecimal lon, long alt, long precision, long fromMs, long toMs) {
        public static PlaceSpan of(Place place, long fromMs, long toMs) {
            PlaceInDegrees at = PlaceInDegrees.of(place);
            return new PlaceSpan(at.lat(), at.lon(), at.alt(), at.precision(), fromMs, toMs);
        }

        public Place place() {
            return new PlaceInDegrees(lat, lon, alt, precision).toPlace();
        }
    }

    /** An aircraft that was asked for and heard. */
    public record Aircraft(String address, long firstMs, long lastMs, long receptions) {}

    /** A place in a file, and what is wrong there. */
    public record Fault(Path file, long offset, String problem) {}
}
