package tally.feeder.settings;

import static tally.feeder.limit.Millis.NEVER;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Advice;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;

/**
 * One receiver.
 *
 * @param address as it is shown: HOST:PORT, or a device's path
 * @param endpoint null for a serial device
 * @param baud 0 to find it
 * @param clock null to find it
 * @param quietLimitMillis how long it may go without a reception, or NEVER
 */
public record SourceSetting(
        boolean uat,
        String address,
        @Nullable Endpoint endpoint,
        int baud,
        @Nullable ClockClass clock,
        long quietLimitMillis) {
    private static final int BEAST_PORT = 30005;
    private static final int UAT_PORT = 30978;

    /** A port on this machine, with nothing else set. */
    public static SourceSetting onLoopback(boolean uat, int port) {
        Endpoint endpoint = new Endpoint("127.0.0.1", port);
        return new SourceSetting(uat, endpoint.toString(), endpoint, 0, null, NEVER);
    }

    /** How a log line names it. */
    public String subject() {
        return name() + " " + address;
    }

    public boolean isOnUsualPort() {
        return endpoint != null && endpoint.port() == (uat ? UAT_PORT : BEAST_PORT);
    }

    /** Decoders take traffic in on these, and never answer. */
    public boolean isOnInputPort() {
        return endpoint != null && Set.of(30001, 30004, 30104).contains(endpoint.port());
    }

    /** What to do about a stream that is not a receiver's. It never names the port that is set. */
    public String portAdvice() {
        if (endpoint == null) {
            return uat ? "a 1090 MHz device goes under source" : "set the device to send its own receptions";
        } else if (isOnUsualPort()) {
            return "see with " + Advice.either("sudo ", "")
                    + "ss -ltnp on that machine which program has this port, and check its settings";
        }
        return uat ? "use dump978's raw port, " + UAT_PORT : "use the decoder's BEAST port, " + BEAST_PORT;
    }

    public String timingAdvice() {
        return endpoint == null || isOnUsualPort() ? "set the receiver to send timestamps" : portAdvice();
    }
    /** The setting that names it. */
    public String name() {
        return (uat ? Setting.UAT : Setting.SOURCE).label();
    }
}
