package tally.feeder.settings;

import org.jspecify.annotations.Nullable;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;

/**
 * One receiver.
 *
 * @param address as it is shown: HOST:PORT, or a device's path
 * @param endpoint null for a serial device
 * @param baud 0 to find it
 * @param clock null to find it
 */
public record SourceSetting(
        boolean uat,
        String address,
        @Nullable Endpoint endpoint,
        int baud,
        @Nullable ClockClass clock) {
    /** The setting that names it. */
    public String name() {
        return (uat ? Setting.UAT : Setting.SOURCE).label();
    }
}
