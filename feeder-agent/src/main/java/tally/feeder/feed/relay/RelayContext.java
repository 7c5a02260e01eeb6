package tally.feeder.feed.relay;

import tally.feeder.feed.batch.Backlog;
import tally.feeder.feed.discovery.Discovery;
import tally.feeder.runtime.loop.Host;
import tally.feeder.wire.Identity;

/**
 * What every relay is fed from.
 *
 * @param ceiling the owner's ceiling, in observation bytes a second
 */
public record RelayContext(
        Host host, Identity identity, Backlog backlog, ReceiverInfoIssuer issuer, Discovery discovery, long ceiling) {}
