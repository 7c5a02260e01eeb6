package tally.feeder.status;

import static tally.feeder.limit.Millis.SECOND;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveStatus;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.sink.KnownFeederStatus;
import tally.feeder.sink.OutputStatus;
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
    /** It is degraded while a listed feeder is away, late or silent, or the archive fails. */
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

    private static String counted(List<KnownFeederStatus> feeders, Predicate<KnownFeederStatus> which, String what) {
        long count = feeders.stream().filter(which).count();
        return count == 0 ? "" : ", " + count + what;
    }
}
