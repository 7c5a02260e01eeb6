package tally.feeder.runtime.linux;

import com.fazecast.jSerialComm.SerialPort;
import com.fazecast.jSerialComm.SerialPortInvalidPortException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.ProblemException;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.SerialLink;

/** A serial port that a helper thread reads into a buffer, from which the loop takes at its own pace. */
public final class SerialDevice implements SerialLink {
    /**
     * This holds nearly a second at 3,000,000 baud. When it is full the helper waits, and flow control does the rest.
     */
    private static final int BUFFER_BYTES = 256 * 1024;

    /** This many bytes may arrive while the helper rests. The kernel throttles a port at 4,096 unread bytes. */
    private static final int BYTES_PER_REST = 3000;

    private static final long MAX_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** The library counts in tenths of a second, and spins below one. */
    private static final int READ_TIMEOUT_MILLIS = 300;

    /**
     * This is half the kernel's output buffer. Flushing discards input too, so it is done as seldom as this limit
     * allows.
     */
    private static final int MAX_UNFLUSHED_BYTES = 2048;

    private static final int EWOULDBLOCK = 11;
    private static final int EBUSY = 16;

    private final BlockingCalls helpers;
    private final Path path;
    private final ByteBuffer gathered = ByteBuffer.allocate(BUFFER_BYTES);
    private final AtomicReference<byte @Nullable []> command = new AtomicReference<>();
    private final AtomicBoolean retune = new AtomicBoolean();
    private final AtomicBoolean lookForHolders = new AtomicBoolean();
    private volatile Speed wanted;
    private volatile boolean opened;
    private volatile boolean closed;
    private volatile @Nullable IOException failure;

    private SerialDevice(BlockingCalls helpers, String path, Speed speed) {
        this.helpers = helpers;
        this.path = Path.of(path);
        this.wanted = speed;
    }

    public static SerialLink open(BlockingCalls helpers, String path, Speed speed) {
        SerialDevice device = new SerialDevice(helpers, path, speed);
        helpers.start("serial", device::serve);
        return device;
    }

    @Override
    public boolean isConnected() throws IOException {
        IOException failed = failure;
        if (failed != null && !opened) {
            throw failed;
        }
        return opened;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        IOException failed = failure;
        synchronized (gathered) {
            int count = Math.min(gathered.position(), into.remaining());
            if (count == 0 && failed != null) {
                throw failed;
            }
            into.put(gathered.array(), 0, count);
            gathered.flip().position(count).compact();
            return count;
        }
    }

    /** Replaces a command that the helper has not come to yet. */
    @Override
    public void write(ByteBuffer from) {
        byte[] bytes = new byte[from.remaining()];
        from.get(bytes);
        command.set(bytes);
    }

    @Override
    public void tune(Speed speed) {
        wanted = speed;
        retune.set(true);
    }

    @Override
    public void failIfShared() {
        lookForHolders.set(true);
    }

    @Override
    public void wakeWhen(boolean readable, boolean writable) {}

    @Override
    public void endOutput() {}

    @Override
    public String peer() {
        return path.toString();
    }

    @Override
    public void close() {
        closed = true;
    }

    private void serve() {
        try {
            // The path is followed afresh at each opening, because a USB device comes back under another number.
            Path device = locate();
            SerialHolders.requireNone(device);
            if (!Files.isReadable(device) || !Files.isWritable(device)) {
                throw ServiceUser.refusal(device, System.getProperty("user.name"))
                        .exception();
            }
            Natives.loadSerialLibrary();
            SerialPort port = SerialPort.getCommPort(device.toString());
            try {
                readUntilClosed(port, device);
            } finally {
                port.closePort();
            }
        } catch (SerialPortInvalidPortException e) {
            failure = ProblemKind.NOT_SERIAL.with("no such port").exception();
        } catch (IOException e) {
            failure = e;
        }
    }

    /** The library is never shown a missing path: it would try another of the same name under /dev. */
    private Path locate() throws IOException {
        try {
            return path.toRealPath();
        } catch (AccessDeniedException e) {
            throw ProblemKind.CANNOT_READ.with(path, TextFiles.explain(e)).exception();
        } catch (IOException e) {
            throw ProblemKind.NO_DEVICE.with().exception();
        }
    }

    private void readUntilClosed(SerialPort port, Path device) throws IOException {
        Speed current = wanted;
        configure(port, current);
        port.setComPortTimeouts(SerialPort.TIMEOUT_READ_SEMI_BLOCKING, READ_TIMEOUT_MILLIS, 0);
        if (!port.openPort()) {
            throw refusal(port.getLastErrorCode());
        }
        SerialHolders.exclude(device);
        opened = true;
        helpers.wakeLoop();
        byte[] chunk = new byte[4096];
        int written = 0;
        while (!closed) {
            helpers.advanced();
            if (lookForHolders.getAndSet(false)) {
                SerialHolders.requireNone(device);
            }
            byte[] next = command.getAndSet(null);
            if (retune.getAndSet(false)) {
                current = wanted;
                configure(port, current);
            }
            if (next != null) {
                // Commands that a dead line never took must not pile up until a write blocks.
                if (written > MAX_UNFLUSHED_BYTES) {
                    port.flushIOBuffers();
                    written = 0;
                }
                port.writeBytes(next, next.length);
                written += next.length;
            }
            int count = readOnce(port, device, chunk);
            if (count < chunk.length / 2) {
                // Resting saves a wake-up for each USB packet. A byte takes ten bits.
                long nanos = TimeUnit.SECONDS.toNanos(10L * BYTES_PER_REST) / current.baud();
                LockSupport.parkNanos(Math.min(nanos, MAX_REST_NANOS));
            }
        }
    }

    private int readOnce(SerialPort port, Path device, byte[] chunk) throws IOException {
        int room;
        synchronized (gathered) {
            room = Math.min(chunk.length, gathered.remaining());
        }
        int count = room == 0 ? 0 : port.readBytes(chunk, room);
        // After an unplug isOpen() stays true.
        if (count < 0 || (count == 0 && !locate().equals(device))) {
            throw ProblemKind.UNPLUGGED.with().exception();
        }
        synchronized (gathered) {
            if (gathered.put(chunk, 0, count).position() > BUFFER_BYTES / 2) {
                helpers.wakeLoop();
            }
        }
        return count;
    }

    /** A speed that the hardware lacks fails quietly, and shows as a port that makes no sense. */
    private static void configure(SerialPort port, Speed speed) {
        port.setComPortParameters(speed.baud(), 8, SerialPort.ONE_STOP_BIT, SerialPort.NO_PARITY);
        port.setFlowControl(
                speed.rtsCts()
                        ? SerialPort.FLOW_CONTROL_RTS_ENABLED | SerialPort.FLOW_CONTROL_CTS_ENABLED
                        : SerialPort.FLOW_CONTROL_DISABLED);
    }

    private static IOException refusal(int errno) {
        return new ProblemException(
                switch (errno) {
                    case EWOULDBLOCK, EBUSY -> ProblemKind.PORT_IN_USE.with("one that has locked it");
                    default -> ProblemKind.NOT_SERIAL.with("error " + errno);
                });
    }
}
