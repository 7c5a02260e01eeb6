package tally.feeder.sink;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveStatus;
import tally.feeder.problem.Format;
import tally.feeder.problem.Problem;
import tally.feeder.settings.SinkSettings;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;

/**
 * The whole sink at one moment.
 *
 * @param settingsProblem why the last reload was refused, if it was
 */
public record SinkReport(
        String software,
        PublicKey key,
        long uptimeMillis,
        List<FeederStatus> feeders,
        List<OutputStatus> outputs,
        @Nullable ArchiveStatus archive,
        @Nullable Problem settingsProblem) {
    /** The names are part of the status report. */
    public enum State {
        FEEDING,
        /** Connected, with no batch for a minute. */
        QUIET,
        AWAY
    }

    /** A feeder that is listed or connected. Its name may be empty. */
    public record FeederStatus(
            PublicKey key,
            String name,
            boolean listed,
            State state,
            @Nullable String address,
            long receptions,
            long perSecond,
            long dropped,
            long missingBatches,
            @Nullable ReceiverInfo info,
            boolean oldKey,
            boolean cloned) {}

    /** {@code unread} counts the receptions that came while it had no reader. */
    public record OutputStatus(SinkSettings.Output setting, int readers, long unread) {}

    /** False while a listed feeder is away or the archive fails. */
    public boolean isFeeding() {
        return away() == 0 && (archive == null || archive.problem() == null);
    }

    /** One line, for systemd's status and the journal. */
    public String headline() {
        long connected =
                feeders.stream().filter(feeder -> feeder.state() != State.AWAY).count();
        return (isFeeding() ? "feeding: " : "degraded: ") + connected + " of " + feeders.size() + " feeders connected, "
                + Format.count(
                        feeders.stream().mapToLong(FeederStatus::perSecond).sum()) + "/s"
                + (feeders.stream().anyMatch(FeederStatus::cloned) ? ", a key is cloned" : "")
                + (archive != null && archive.problem() != null ? ", the archive fails" : "")
                + (settingsProblem != null ? ", the last reload was refused" : "");
    }

    private long away() {
        return feeders.stream()
                .filter(feeder -> feeder.listed() && feeder.state() == State.AWAY)
                .count();
    }
}
