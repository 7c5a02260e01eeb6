package tally.feeder.cli.setup;

import static tally.feeder.runtime.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.Reception;
import tally.feeder.feed.settings.SourceSetting;
import tally.feeder.feed.source.ReceptionConsumer;
import tally.feeder.feed.source.Source;
import tally.feeder.feed.source.SourceStatus;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.EventLoop;
import tally.feeder.runtime.loop.Host;

/** Listens to sources for a moment, with the feeder's own code, and publishes nothing of what they send. */
final class SourceProbe implements ReceptionConsumer {
    /** This is long enough to hear most aircraft several times. */
    static final long SAMPLE_MILLIS = 4 * SECOND;

    record Result(SourceStatus status, boolean untimed) {}

    private final Consumer<Reception> listener;

    private SourceProbe(Consumer<Reception> listener) {
        this.listener = listener;
    }

    /** Returns once each source has received something or failed, or at the timeout. */
    static List<Result> of(Host host, List<SourceSetting> settings, long timeoutMillis) {
        return of(host, settings, timeoutMillis, null);
    }

    /** With a listener, a source that works is then sampled for {@link #SAMPLE_MILLIS}. */
    static List<Result> of(
            Host host, List<SourceSetting> settings, long timeoutMillis, @Nullable Consumer<Reception> listener) {
        List<Consumer<Reception>> listening = new ArrayList<>();
        SourceProbe probe = new SourceProbe(heard -> listening.forEach(each -> each.accept(heard)));
        List<Source> sources = settings.stream()
                .map(setting -> new Source(host, setting, probe))
                .toList();
        EventLoop loop = new EventLoop(host);
        sources.forEach(source -> loop.add(now -> source.poll(now, true)));
        loop.runUntil(() -> sources.stream().allMatch(source -> hasResult(source.status(host.now()))), timeoutMillis);
        if (listener != null
                && sources.stream().anyMatch(source -> source.status(host.now()).receptions() > 0)) {
            listening.add(listener);
            loop.runFor(SAMPLE_MILLIS);
        }
        List<Result> reports = sources.stream()
                .map(source -> new Result(source.status(host.now()), source.isUntimed()))
                .toList();
        sources.forEach(Source::close);
        return reports;
    }

    private static boolean hasResult(SourceStatus report) {
        // A silent serial device may only be waiting for its start command, which comes late in the search.
        Problem problem = report.problem();
        boolean searching = problem != null
                && (problem.kind() == ProblemKind.SERIAL_SILENT || problem.kind() == ProblemKind.SERIAL_NOISE);
        return report.state() == SourceStatus.State.RECEIVING || (problem != null && !searching);
    }

    @Override
    public void add(Reception heard, long now) {
        listener.accept(heard);
    }

    @Override
    public void beginEpoch(long now) {}
}
