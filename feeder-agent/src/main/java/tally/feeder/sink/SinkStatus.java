package tally.feeder.sink;

import static tally.feeder.runtime.Millis.SECOND;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.store.ArchiveStatus;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.report.Metrics;
import tally.feeder.runtime.report.ServiceStatus;
import tally.feeder.sink.live.OutputStatus;
import tally.feeder.wire.Geoid;
import tally.feeder.wire.PublicKey;

/**
 * The whole sink at one moment.
 *
 * @param problem why the last reload was refused, if it was
 */
public record SinkStatus(
        State state,
        String summary,
        String software,
        PublicKey key,
        long uptimeS,
        @Nullable Problem problem,
        List<KnownFeederStatus> feeders,
        List<OutputStatus> outputs,
        @Nullable ArchiveStatus archive)
        implements ServiceStatus {
    /** The sink is degraded while a listed feeder is away, late or silent, or while the archive fails. */
    public static SinkStatus of(
            String software,
            PublicKey key,
            long uptimeMillis,
            @Nullable Problem problem,
            List<KnownFeederStatus> feeders,
            List<OutputStatus> outputs,
            @Nullable ArchiveStatus archive) {
        boolean archiveFails = archive != null && archive.problem() != null;
        State state = archiveFails || feeders.stream().anyMatch(KnownFeederStatus::isFailing)
                ? State.DEGRADED
                : State.FEEDING;
        String summary = Format.key(state) + ": "
                + feeders.stream().filter(KnownFeederStatus::isConnected).count() + " of " + feeders.size()
                + " feeders connected, "
                + Format.count(feeders.stream()
                        .mapToLong(KnownFeederStatus::receptionsPerS)
                        .sum()) + "/s"
                + counted(feeders, feeder -> feeder.state() == KnownFeederStatus.State.LATE, " late")
                + counted(feeders, KnownFeederStatus::isSilent, " hearing nothing")
                + counted(feeders, KnownFeederStatus::oldKey, " not yet on the new key")
                + (feeders.stream().anyMatch(KnownFeederStatus::cloned) ? ", a key is cloned" : "")
                + (archiveFails ? ", the archive fails" : "")
                + (problem != null ? ", the last reload was refused" : "");
        return new SinkStatus(state, summary, software, key, uptimeMillis / SECOND, problem, feeders, outputs, archive);
    }

    @Override
    public String text(Geoid geoid) {
        return SinkText.of(this, geoid);
    }

    @Override
    public void addTo(Metrics metrics) {
        SinkMetrics.write(this, metrics);
    }

    private static String counted(List<KnownFeederStatus> feeders, Predicate<KnownFeederStatus> which, String what) {
        long count = feeders.stream().filter(which).count();
        return count == 0 ? "" : ", " + count + what;
    }
}
