package tally.feeder.sink.live;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HexFormat;
import java.util.Queue;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tally.feeder.runtime.linux.HurriedHost;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.Identity;
import tally.feeder.wire.PublicKey;

/** One output with readers that take only as much as they are told to. */
class OutputPortTest {
    @AutoClose
    private final HurriedHost host = new HurriedHost();

    private final PublicKey feeder = new Identity(new byte[32]).publicKey();
    private final Queue<Link> arriving = new ArrayDeque<>();
    private final ByteArrayOutputStream served = new ByteArrayOutputStream();
    private final Random random = new Random(1);
    private long sharedRoom = Long.MAX_VALUE;
    private OutputPort port = open(false);

    OutputPortTest() throws IOException {}

    private OutputPort open(boolean uat) {
        Listener listener = new Listener() {
            @Override
            public Link accept() {
                return arriving.poll();
            }

            @Override
            public void mute(boolean muted) {}

            @Override
            public SocketAddress address() {
                return new InetSocketAddress(1);
            }

            @Override
            public void close() {}
        };
        return new OutputPort(host, new OutputSetting(uat, new Endpoint("out", 1), feeder), listener, () -> sharedRoom);
    }

    private final class Reader implements Link {
        final ByteArrayOutputStream taken = new ByteArrayOutputStream();
        int room;
        boolean awaitsRoom;
        boolean closed;

        Reader(int room) {
            this.room = room;
            arriving.add(this);
            port.poll(host.now());
        }

        @Override
        public void write(ByteBuffer from) {
            byte[] bytes = new byte[Math.min(room, from.remaining())];
            from.get(bytes);
            room -= bytes.length;
            taken.writeBytes(bytes);
        }

        @Override
        public void wakeWhen(boolean readable, boolean writable) {
            awaitsRoom = writable;
        }

        @Override
        public void close() {
            closed = true;
        }

        @Override
        public boolean isConnected() {
            return true;
        }

        @Override
        public int read(ByteBuffer into) {
            return 0;
        }

        @Override
        public void endOutput() {}

        @Override
        public String peer() {
            return "a decoder";
        }
    }

    private void serve(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        served.writeBytes(bytes);
        port.queue(feeder, new Playout.Slice(0, NEVER, bytes, 1), host.now());
    }

    @Test
    void aReaderThatLagsGetsEveryByteInOrderAndThenHoldsNoMemory() {
        Reader reader = new Reader(0);
        for (int turn = 0; turn < 200; turn++) {
            for (int slices = random.nextInt(4); slices > 0; slices--) {
                serve(random.nextInt(12_000));
            }
            reader.room = random.nextInt(15_000);
            port.poll(host.now());
        }
        assertTrue(reader.awaitsRoom);
        assertTrue(port.heldBytes() >= served.size() - reader.taken.size());

        reader.room = Integer.MAX_VALUE;
        port.poll(host.now());

        assertArrayEquals(served.toByteArray(), reader.taken.toByteArray());
        assertEquals(0, port.heldBytes());
        assertFalse(reader.awaitsRoom);
    }

    @Test
    void aReaderIsDroppedAMebibyteBehind() {
        Reader reader = new Reader(0);
        serve(1_000_000);
        assertFalse(reader.closed);

        serve(50_000);
        assertTrue(reader.closed);
        assertFalse(port.hasReader());
    }

    @Test
    void aReaderIsDroppedSoonerWhenOthersHoldAllTheRoom() {
        Reader reader = new Reader(0);
        sharedRoom = 10_000;
        serve(20_000);

        assertTrue(reader.closed);
    }

    @Test
    void theNinthReaderIsTurnedAway() {
        for (int i = 0; i < 8; i++) {
            assertFalse(new Reader(0).closed);
        }

        assertTrue(new Reader(0).closed);
        assertTrue(host.log.toString().contains("it already has 8 readers"));
    }

    @Test
    void aSilentBeastOutputBeatsEveryHalfMinuteAndAUatOutputNever() {
        Reader beast = new Reader(100);
        assertEquals(30 * SECOND, port.poll(30 * SECOND - 1));
        assertEquals(60 * SECOND, port.poll(30 * SECOND));
        assertArrayEquals(new byte[] {0x1a, '1', 0, 0, 0, 0, 0, 0, 0, 0, 0}, beast.taken.toByteArray());

        port = open(true);
        Reader uat = new Reader(100);
        port.poll(30 * SECOND);
        assertEquals(0, uat.taken.size());
    }

    @Test
    void theJournalSaysOnceThatNobodyReads() {
        serve(10);
        assertTrue(host.log.toString().contains("nobody reads them"));

        host.skip(3600 * SECOND);
        serve(10);
        assertEquals(1, host.log.size());
    }

    @Test
    void eachGpsStatusComesWithAFrameThatReadsbAccepts() {
        Reader reader = new Reader(1000);
        port.setGps(true);

        port.poll(SECOND);

        assertTrue(HexFormat.of().formatHex(reader.taken.toByteArray()).startsWith("1a31" + "00".repeat(9) + "1a34"));
    }
}
