package tally.feeder.sim;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.beast.UatLine;

/**
 * A decoder, a dump978 or a serial receiver. Each reception that it makes up carries its own number, the run of the
 * counter that it belongs to, and the time, so that an auditor can judge it wherever it turns up.
 */
public final class FakeReceiver implements World.Actor, World.Service {
    static final String DEVICE = "/dev/serial/by-id/usb-receiver";

    /** The way in which the feeder reaches it. */
    public enum Kind {
        TCP,
        SERIAL,
        UAT
    }

    private final World world;
    private final Kind kind;
    private final ByteBuffer frames = ByteBuffer.allocate(1 << 16);
    private final Reception heard = new Reception();
    private final byte[] data = new byte[18];

    /** Where each reception that the feeder has not read yet ends in the stream. */
    private final Deque<Unread> unread = new ArrayDeque<>();

    private record Unread(long endsAt, boolean isCopy) {}

    final String address;
    public final ByteBuffer written = ByteBuffer.allocate(1 << 16);
    public boolean plugged = true;
    public boolean silent;

    /** Whether each stretch of frames is written a second time, as some decoders do. */
    boolean doubles;

    /** The second copies that the feeder has read. */
    long copiesTaken;

    public int baud = 921_600;
    public int burst = 5;
    public long everyMillis = 250;
    public int connections;
    public long taken;
    long takenAt;

    private Pipe pipe;
    private long number;
    private int run;
    private long counterBase = 1L << 36;
    private long lastCounter;
    private long dueAt;

    FakeReceiver(World world, Kind kind) {
        this.world = world;
        this.kind = kind;
        int port = kind == Kind.UAT ? 30978 : 30005;
        address = kind == Kind.SERIAL ? DEVICE : "127.0.0.1:" + port;
        world.name("127.0.0.1", List.of(World.ip("127.0.0.1")));
        world.serve(kind == Kind.SERIAL ? DEVICE : new InetSocketAddress(World.ip("127.0.0.1"), port), this);
        world.add(this);
    }

    static long numberOf(Reception heard) {
        return ByteBuffer.wrap(heard.bytes()).getInt(heard.offset() + 1);
    }

    static int runOf(Reception heard) {
        return ByteBuffer.wrap(heard.bytes()).getShort(heard.offset() + 5);
    }

    static long timeOf(Reception heard) {
        return ByteBuffer.wrap(heard.bytes()).getLong(heard.offset() + 6) << 8 >>> 8;
    }

    @Override
    public void dialled(Pipe dialled) {
        if (!plugged) {
            dialled.breakWith(
                    kind == Kind.SERIAL
                            ? new IOException("no such device")
                            : new ConnectException("Connection refused"));
            return;
        }
        countWhatWasRead();
        unread.clear();
        pipe = dialled;
        pipe.accept(1 << 18, 1 << 12);
        connections++;
        run++;
    }

    public int tunedBaud() {
        return pipe.speed.baud();
    }

    public long bytesRead() {
        return pipe.bytesRead;
    }

    public void unplug() {
        plugged = false;
        if (pipe != null) {
            pipe.breakWith(new IOException("Connection reset"));
        }
    }

    /** Hangs up in the middle of a frame, and comes back with its counter near zero. */
    public void restart() {
        if (pipe != null && !pipe.isOver()) {
            send(kind == Kind.UAT ? new byte[] {'-', '0'} : new byte[] {0x1a, '3', 1, 2, 3});
            pipe.end();
        }
        setCounter(1000);
    }

    public void setCounter(long counter) {
        counterBase = counter - world.now() * 12_000;
    }

    /** For a test that writes its own stream. */
    public void send(byte[] bytes) {
        pipe.offer(ByteBuffer.wrap(bytes), bytes.length);
    }

    @Override
    public long act(long now) {
        countWhatWasRead();
        if (now >= dueAt) {
            dueAt = now + everyMillis;
            if (pipe != null && !pipe.isOver() && !silent && pipe.roomToFeeder() > frames.capacity()) {
                emit(now);
            }
        }
        return dueAt;
    }

    private void countWhatWasRead() {
        while (!unread.isEmpty() && unread.peek().endsAt() <= pipe.bytesRead) {
            copiesTaken += unread.remove().isCopy() ? 1 : 0;
            taken++;
            takenAt = world.now();
        }
        if (pipe != null) {
            pipe.take(written, Integer.MAX_VALUE);
            written.position(written.hasRemaining() ? written.position() : 0);
        }
    }

    private void emit(long now) {
        frames.clear();
        if (kind == Kind.SERIAL && pipe.speed.baud() != baud) {
            frames.put(new byte[] {0, (byte) 0xf8, (byte) 0x80, 0x78});
        } else if (burst == 0 && kind != Kind.UAT) {
            BeastEncoder.heartbeat(frames);
        } else {
            int[] ends = new int[burst];
            for (int i = 0; i < burst; i++) {
                invent(now, i);
                ends[i] = frames.position();
                unread.add(new Unread(pipe.bytesOffered + ends[i], false));
            }
            if (doubles) {
                world.framesDoubled = true;
                int length = frames.position();
                frames.put(frames.array(), 0, length);
                Arrays.stream(ends).forEach(end -> unread.add(new Unread(pipe.bytesOffered + length + end, true)));
            }
        }
        pipe.offer(frames.flip(), Integer.MAX_VALUE);
    }

    private void invent(long now, int index) {
        long counter = (counterBase + now * 12_000 + index) & Reception.COUNTER_MASK;
        run += lastCounter - counter > 12_000_000 ? 1 : 0;
        lastCounter = counter;
        // The number's last byte is also the type code, and this one would be a collision advisory.
        number += ((number + 1) & 0xFF) == 0xE2 ? 1 : 0;
        ByteBuffer.wrap(data)
                .putLong(6, now)
                .put(0, (byte) 0x8d)
                .putInt(1, (int) ++number)
                .putShort(5, (short) run);
        if (kind == Kind.UAT) {
            heard.set(Reception.UAT_DOWNLINK, now * 1000, 255, data, 0, 18);
            frames.put(UatLine.write(heard, now).getBytes(US_ASCII));
        } else {
            heard.set(Reception.MODE_S_LONG, counter, 0x1a, data, 0, 14);
            BeastEncoder.reception(heard, frames);
        }
    }
}
