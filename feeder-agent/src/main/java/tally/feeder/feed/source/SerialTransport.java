package tally.feeder.feed.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static tally.feeder.runtime.Millis.LONG_AGO;
import static tally.feeder.runtime.Millis.MINUTE;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.SerialLink;
import tally.feeder.runtime.loop.SerialLink.Speed;

/**
 * A serial receiver, and the search for its speed. The first pass over the speeds only listens, so a device that
 * already sends valid frames is never written to. Later passes send the start commands, and listen longer each time.
 */
final class SerialTransport implements Transport {
    private static final List<Speed> USUAL_SPEEDS = List.of(
            new Speed(3_000_000, true),
            new Speed(1_000_000, true),
            new Speed(921_600, true),
            new Speed(115_200, false));

    private static final long FIRST_LISTEN_MILLIS = SECOND;
    private static final long MAX_LISTEN_MILLIS = 16 * SECOND;

    /** For this long after a change of speed, what is read may still have come in at the old one. */
    private static final long OLD_SPEED_MILLIS = 800;

    /**
     * These switches ask for binary output, all downlink formats, timestamps, the CRC check, error correction and no
     * Mode A/C.
     */
    private static final String BEAST_SWITCHES = "CdEfgij";

    private enum State {
        CLOSED,
        OPENING,
        SEARCHING,
        LOCKED,
        /** The speed is found, and the device has been asked once for timestamps. */
        ASKED_FOR_TIME
    }

    private final Host host;
    private final String path;
    private final List<Speed> speeds;
    private @Nullable SerialLink link;
    private State state = State.CLOSED;
    private Speed speed;
    private int first;
    private long step;
    private long stepEndsAt;
    private long tunedAt;
    private long holderSearchAt = LONG_AGO;

    /** With a {@code baud} of 0, the speed is searched for. */
    SerialTransport(Host host, String path, int baud) {
        this.host = host;
        this.path = path;
        speeds = baud == 0 ? USUAL_SPEEDS : List.of(new Speed(baud, baud > 115_200));
        speed = speeds.get(0);
    }

    @Override
    public @Nullable Link open(ReceptionFilter filter, long now) throws IOException {
        if (state == State.CLOSED) {
            state = State.OPENING;
            link = host.openSerial(path, speed);
        }
        if (!requireNonNull(link).isConnected()) {
            return null;
        }
        filter.serialTuned();
        tunedAt = LONG_AGO;
        searchAgain(now);
        return link;
    }

    @Override
    public long deadline() {
        return NEVER;
    }

    @Override
    public void afterRead(StreamHealth health, ReceptionFilter filter, long now) throws IOException {
        SerialLink port = requireNonNull(link);
        if (filter.isDamaged() && now >= holderSearchAt) {
            holderSearchAt = now + MINUTE;
            port.failIfShared();
        }
        if (health.isValid() && health.validAt() >= tunedAt + OLD_SPEED_MILLIS) {
            state = state == State.SEARCHING ? State.LOCKED : state;
            if (filter.isUntimed() && state == State.LOCKED) {
                state = State.ASKED_FOR_TIME;
                port.write(startCommands());
            }
        } else if (state != State.SEARCHING) {
            searchAgain(now);
        } else if (health.isValid()) {
            // The device talks, at this speed or at the one before. So each speed is listened to for long, and nothing
            // is written.
            if (now >= tunedAt + MAX_LISTEN_MILLIS) {
                tryNextSpeed(port, filter, now);
            }
        } else if (now >= stepEndsAt) {
            tryNextSpeed(port, filter, now);
            if (step >= speeds.size() && !filter.isUat()) {
                port.write(startCommands());
            }
        }
    }

    private void tryNextSpeed(SerialLink port, ReceptionFilter filter, long now) {
        filter.serialTuned();
        step++;
        long pass = step / speeds.size();
        Speed usual = speeds.get((int) ((first + step) % speeds.size()));
        // Passes 0 and 1 use each speed's usual flow control. From there on it alternates.
        speed = pass > 0 && pass % 2 == 0 ? new Speed(usual.baud(), !usual.rtsCts()) : usual;
        port.tune(speed);
        tunedAt = speeds.size() > 1 ? now : LONG_AGO;
        stepEndsAt = now + Math.min(MAX_LISTEN_MILLIS, FIRST_LISTEN_MILLIS << Math.min(pass, 8));
    }

    /** Starts from the present speed, which is the likeliest. */
    private void searchAgain(long now) {
        for (int i = 0; i < speeds.size(); i++) {
            first = speeds.get(i).baud() == speed.baud() ? i : first;
        }
        step = 0;
        state = State.SEARCHING;
        stepEndsAt = now + Math.max(FIRST_LISTEN_MILLIS, 3 * SECOND / speeds.size());
    }

    private ByteBuffer startCommands() {
        String commands =
                switch (speed.baud()) {
                    case 921_600 ->
                        "#49-02\r#00\r"; // GNS5892: start. HULC: state the firmware, which shows that it is there
                    case 115_200 -> "#43-12\r\n"; // microADSB: start, with time
                    default -> beastCommands();
                };
        return ByteBuffer.wrap(commands.getBytes(US_ASCII));
    }

    private String beastCommands() {
        StringBuilder commands = new StringBuilder();
        String switches = BEAST_SWITCHES + (speed.rtsCts() ? 'H' : 'h');
        for (int i = 0; i < switches.length(); i++) {
            commands.append((char) 0x1a).append('1').append(switches.charAt(i));
        }
        return commands.toString();
    }

    @Override
    public boolean works(StreamHealth health, ReceptionFilter filter, long now) {
        return state == State.LOCKED || state == State.ASKED_FOR_TIME;
    }

    @Override
    public boolean isSearching() {
        return state == State.SEARCHING;
    }

    @Override
    public Problem silence() {
        return ProblemKind.SERIAL_SILENT.with();
    }

    @Override
    public Problem noise() {
        return ProblemKind.SERIAL_NOISE.with();
    }

    @Override
    public String detail() {
        return " at " + speed;
    }

    @Override
    public void cancel() {
        if (link != null) {
            link.close();
            link = null;
        }
        state = State.CLOSED;
    }
}
