package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** systemd's notification socket. It takes Unix datagrams, which Java 17 cannot send. */
public final class Systemd {
    private static final short AF_UNIX = 1;
    private static final int SOCK_DGRAM_CLOEXEC = 2 | 0x80000;
    private static final int MSG_DONTWAIT_NOSIGNAL = 0x40 | 0x4000;

    private final byte[] address;
    private final int descriptor;

    public Systemd(String socketName) throws IOException {
        byte[] name = (socketName.startsWith("@") ? "\0" + socketName.substring(1) : socketName).getBytes(UTF_8);
        address = ByteBuffer.allocate(2 + name.length)
                .order(ByteOrder.nativeOrder())
                .putShort(AF_UNIX)
                .put(name)
                .array();
        descriptor = Libc.socket(AF_UNIX, SOCK_DGRAM_CLOEXEC, 0);
        if (descriptor < 0) {
            throw new IOException("cannot open a socket to systemd: error " + Native.getLastError());
        }
    }

    /** A lost notification is made good by the next, and the watchdog allows for several. */
    public void tell(String state) {
        byte[] message = state.getBytes(UTF_8);
        Libc.sendto(
                descriptor, message, new NativeLong(message.length), MSG_DONTWAIT_NOSIGNAL, address, address.length);
    }
}
