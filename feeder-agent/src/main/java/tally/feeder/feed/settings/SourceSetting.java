package tally.feeder.feed.settings;

import static tally.feeder.runtime.Millis.NEVER;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Advice;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Endpoint;

/**
 * One receiver.
 *
 * @param address the HOST:PORT or the device's path, as it is shown
 * @param endpoint null for a serial device
 * @param baud the serial speed, or 0 if it is to be found
 * @param clock the kind of counter, or null if it is to be found
 * @param quietLimitMillis how long the receiver may go without a reception, or NEVER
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

    /** Returns a port on this machine, with nothing else set. */
    public static SourceSetting onLoopback(boolean uat, int port) {
        Endpoint endpoint = new Endpoint("127.0.0.1", port);
        return new SourceSetting(uat, endpoint.toString(), endpoint, 0, null, NEVER);
    }

    /** Returns how a log line names the source. */
    public String subject() {
        return name() + " " + address;
    }

    public boolean isOnUsualPort() {
        return endpoint != null && endpoint.port() == (uat ? UAT_PORT : BEAST_PORT);
    }

    /** Returns whether the port is one on which decoders take traffic in and never answer. */
    public boolean isOnInputPort() {
        return endpoint != null && Set.of(30001, 30004, 30104).contains(endpoint.port());
    }

    /**
     * Returns what to do about a stream that is not a receiver's. The advice never names the port that is already set.
     */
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
    /** Returns the name of the setting that names this source. */
    public String name() {
        return (uat ? FeederSetting.UAT : FeederSetting.SOURCE).label();
    }
}
