package tally.feeder.archive.store;

import java.util.List;
import tally.feeder.wire.ChainLink;
import tally.feeder.wire.PublicKey;

/**
 * Where one feeder's archive ends, so that a restarted sink can go on from there.
 *
 * @param heads the newest batch of each of the feeder's last boots
 * @param writtenMillis when the last file was written, by the sink's clock
 */
public record ResumePoint(PublicKey key, List<ChainLink> heads, long writtenMillis) {}
