package tally.feeder.relay;

import tally.feeder.batch.Backlog;
import tally.feeder.batch.Budget;
import tally.feeder.discovery.Discovery;
import tally.feeder.loop.Host;
import tally.feeder.wire.Identity;

/**
 * What every relay is fed from.
 *
 * @param ceiling the owner's, in observation bytes a second
 */
public record RelayContext(
        Host host,
        Identity identity,
        Backlog backlog,
        ReceiverInfoIssuer issuer,
        Discovery discovery,
        long ceiling,
        Budget budget) {}
