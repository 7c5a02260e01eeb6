package tally.feeder.status;

import tally.feeder.problem.Format;
import tally.feeder.wire.PublicKey;

/** A status for a person. */
public final class StatusText {
    private StatusText() {}

    public static String of(ServiceStatus status) {
        Page page = new Page();
        page.plain(status.summary());
        if (status instanceof FeederStatus feeder) {
            head(feeder.key(), feeder.uptimeS(), feeder.software() + ", clock " + feeder.clock(), page);
            FeederText.write(feeder, page);
        } else if (status instanceof SinkStatus sink) {
            head(sink.key(), sink.uptimeS(), sink.software(), page);
            SinkText.write(sink, page);
        }
        return page.toString();
    }

    private static void head(PublicKey key, long uptimeSeconds, String software, Page page) {
        page.plain("");
        page.line("key", key.toString());
        page.line("running", Format.seconds(uptimeSeconds) + ", " + software);
    }
}
