package tally.feeder.cli.demo;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.beast.Reception;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.loop.Part;

/** The demo's decoder: made-up Mode S frames with a 12 MHz counter, served as BEAST on loopback. */
public final class SimulatedReceiver implements Part {
    private static final int PER_SECOND = 1000;
    private static final long STEP_MILLIS = 50;
    private static final long TICKS_PER_MILLI = 12_000;
    private static final int PER_STEP = (int) (PER_SECOND * STEP_MILLIS / SECOND);

    private final Listener listener;
    private final Checksum sent = new Checksum();
    private final Random random = new Random(1090);
    private final Reception heard = new Reception();
    private final byte[] data = new byte[14];
    private final ByteBuffer frames =
            ByteBuffer.allocate(PER_STEP * BeastEncoder.MAX_FRAME_BYTES).flip();
    private @Nullable Link reader;
    private long dueAt;

    /** Counts receptions and sums them up in a way that any loss, change or disorder would alter. */
    static final class Checksum {
        long count;
        long sum;

        void add(Reception heard) {
            count++;
            sum = ((sum * 31 + heard.format()) * 31 + heard.counter()) * 31 + heard.signal();
            for (int i = 0; i < heard.length(); i++) {
                sum = sum * 31 + heard.bytes()[heard.offset() + i];
            }
        }
    }

    public SimulatedReceiver(Listener listener) {
        this.listener = listener;
    }

    Checksum sent() {
        return sent;
    }

    @Override
    public long poll(long now) {
        try {
            return serve(now);
        } catch (IOException readerLeft) {
            if (reader != null) {
                reader.close();
            }
            reader = null;
            listener.mute(false);
            return NEVER;
        }
    }

    private long serve(long now) throws IOException {
        if (reader == null) {
            reader = listener.accept();
            if (reader == null) {
                return NEVER;
            }
            listener.mute(true);
        }
        if (now >= dueAt) {
            dueAt = Math.max(dueAt + STEP_MILLIS, now + STEP_MILLIS / 2);
            if (!frames.hasRemaining()) {
                invent(now);
            }
            reader.write(frames);
        }
        return dueAt;
    }

    private void invent(long now) {
        frames.clear();

        for (int i = 0; i < PER_STEP; i++) {
            random.nextBytes(data);
            boolean extended = random.nextInt(5) < 3;
            data[0] = (byte) (extended ? 0x8d : 0x5d);
            // The frames span half a step, because that is how soon the next step may come.
            long counter = TICKS_PER_MILLI * now + (i + 1) * TICKS_PER_MILLI * (STEP_MILLIS / 2) / PER_STEP;
            heard.set(
                    extended ? Reception.MODE_S_LONG : Reception.MODE_S_SHORT,
                    counter,
                    random.nextInt(256),
                    data,
                    0,
                    extended ? 14 : 7);
            BeastEncoder.reception(heard, frames);
            sent.add(heard);
        }
        frames.flip();
    }
}
