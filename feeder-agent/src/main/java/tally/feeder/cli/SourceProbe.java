package tally.feeder.cli;

import java.util.List;
import tally.feeder.batch.ReceptionConsumer;
import tally.feeder.beast.Reception;
import tally.feeder.host.EventLoop;
import tally.feeder.host.Host;
import tally.feeder.problem.Problem;
import tally.feeder.problem.ProblemKind;
import tally.feeder.settings.SourceSetting;
import tally.feeder.source.Source;
import tally.feeder.source.SourceReport;

/** Listens to sources for a moment, with the feeder's own code, and keeps nothing of what they send. */
final class SourceProbe implements ReceptionConsumer {
    private SourceProbe() {}

    /** Returns once each source has received something or failed, or at the timeout. */
    static List<SourceReport> of(Host host, List<SourceSetting> settings, long timeoutMillis) {
        List<Source> sources = settings.stream()
                .map(setting -> new Source(host, setting, new SourceProbe()))
                .toList();
        EventLoop loop = new EventLoop(host);
        sources.forEach(source -> loop.add(now -> source.poll(now, true)));
        loop.runUntil(() -> sources.stream().allMatch(source -> isSettled(source.report(host.now()))), timeoutMillis);
        List<SourceReport> reports =
                sources.stream().map(source -> source.report(host.now())).toList();
        sources.forEach(Source::close);
        return reports;
    }

    private static boolean isSettled(SourceReport report) {
        // A silent serial device may only be waiting for its start command, which comes late in the search.
        Problem problem = report.problem();
        boolean searching = problem != null
                && (problem.kind() == ProblemKind.SERIAL_SILENT || problem.kind() == ProblemKind.SERIAL_NOISE);
        return report.state() == SourceReport.State.RECEIVING || (problem != null && !searching);
    }

    @Override
    public void add(Reception heard, long now) {}

    @Override
    public void beginEpoch(long now) {}
}
