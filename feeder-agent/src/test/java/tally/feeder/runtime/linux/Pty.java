package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A real pseudo-terminal behind a stable name, as udev gives a USB receiver. This end plays the device. */
public final class Pty implements AutoCloseable {
    private static final int READ_WRITE_NO_CTTY_NO_BLOCKING = 2 | 0x100 | 0x800;
    private static final PtyCalls LIBC = Native.load("c", PtyCalls.class);

    interface PtyCalls extends Library {
        int posix_openpt(int flags);

        int open(String path, int flags);

        int unlockpt(int descriptor);

        String ptsname(int descriptor);

        int tcgetattr(int descriptor, byte[] termios);

        void cfmakeraw(byte[] termios);

        int tcsetattr(int descriptor, int when, byte[] termios);

        NativeLong read(int descriptor, byte[] into, NativeLong length);

        NativeLong write(int descriptor, byte[] from, NativeLong length);

        int close(int descriptor);
    }

    private final int master = LIBC.posix_openpt(READ_WRITE_NO_CTTY_NO_BLOCKING);
    private final Path link;
    private int otherEnd = -1;

    public Pty(Path link) throws IOException {
        this.link = link;
        byte[] termios = new byte[256];
        LIBC.unlockpt(master);
        LIBC.tcgetattr(master, termios);
        LIBC.cfmakeraw(termios);
        LIBC.tcsetattr(master, 0, termios);
        Files.createSymbolicLink(link, Path.of(LIBC.ptsname(master)));
    }

    /** Holds both ends under the name that it is given, as socat does, until its input ends. */
    public static void main(String[] arguments) throws IOException {
        try (Pty bridge = new Pty(Path.of(arguments[0]))) {
            System.out.println(bridge.openOtherEnd());
            System.in.readAllBytes();
        }
    }

    int openOtherEnd() {
        otherEnd = LIBC.open(link.toString(), READ_WRITE_NO_CTTY_NO_BLOCKING);
        return otherEnd;
    }

    /** Writes what fits, without waiting. */
    public void write(ByteBuffer from) {
        byte[] bytes = Arrays.copyOfRange(from.array(), from.position(), from.limit());
        from.position(from.position()
                + Math.max(
                        0,
                        LIBC.write(master, bytes, new NativeLong(bytes.length)).intValue()));
    }

    /** What the device has been sent since the last call. */
    public String read() {
        byte[] bytes = new byte[4096];
        return new String(
                bytes,
                0,
                Math.max(
                        0,
                        LIBC.read(master, bytes, new NativeLong(bytes.length)).intValue()),
                ISO_8859_1);
    }

    @Override
    public void close() throws IOException {
        Files.delete(link);
        LIBC.close(otherEnd);
        LIBC.close(master);
    }
}
