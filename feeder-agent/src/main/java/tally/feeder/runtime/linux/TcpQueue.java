package tally.feeder.runtime.linux;

import com.sun.jna.Native;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import tally.feeder.runtime.log.ProblemKind;

/** What the kernel knows of one TCP connection's sending side. The JDK hides the descriptor, so it is searched for. */
final class TcpQueue {
    private static final int SIOCOUTQ = 0x5411;
    private static final File OPEN_DESCRIPTORS = new File("/proc/self/fd");

    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int SOCKADDR_IN6_BYTES = 28;

    private static final int IPPROTO_TCP = 6;
    private static final int TCP_INFO = 11;
    /** tcpi_total_retrans lies at this word of struct tcp_info. */
    private static final int TOTAL_RETRANSMISSIONS_AT = 25;

    private final int descriptor;
    private final int[] info = new int[TOTAL_RETRANSMISSIONS_AT + 1];
    private final int[] value = new int[1];

    TcpQueue(SocketChannel channel) throws IOException {
        descriptor =
                find((InetSocketAddress) channel.getLocalAddress(), (InetSocketAddress) channel.getRemoteAddress());
    }

    /** Two connections may share a local port, so the peer is compared too. A socket that was reset has none. */
    private static int find(InetSocketAddress local, InetSocketAddress remote) throws IOException {
        String[] open = OPEN_DESCRIPTORS.list();
        if (open == null) {
            throw ProblemKind.SYSTEM_ERROR
                    .with("cannot list " + OPEN_DESCRIPTORS)
                    .exception();
        }
        byte[] address = new byte[SOCKADDR_IN6_BYTES];
        for (String name : open) {
            int candidate = Integer.parseInt(name);
            if (Libc.getsockname(candidate, address, new int[] {address.length}) == 0
                    && holds(address, local)
                    && Libc.getpeername(candidate, address, new int[] {address.length}) == 0
                    && holds(address, remote)) {
                return candidate;
            }
        }
        throw new SocketException("Connection reset");
    }

    /** Returns the bytes written and not yet acknowledged, also after the connection has failed. */
    int unacknowledged() throws IOException {
        if (Libc.ioctl(descriptor, SIOCOUTQ, value) != 0) {
            throw ProblemKind.SYSTEM_ERROR
                    .with("the kernel does not say what was acknowledged: error " + Native.getLastError())
                    .exception();
        }
        return value[0];
    }

    int retransmissions() {
        value[0] = Integer.BYTES * info.length;
        Libc.getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, info, value);
        return info[TOTAL_RETRANSMISSIONS_AT];
    }

    private static boolean holds(byte[] sockaddr, InetSocketAddress wanted) throws IOException {
        int family = ByteBuffer.wrap(sockaddr).order(ByteOrder.nativeOrder()).getShort();
        byte[] ip = family == AF_INET ? Arrays.copyOfRange(sockaddr, 4, 8) : Arrays.copyOfRange(sockaddr, 8, 24);
        return (family == AF_INET || family == AF_INET6)
                && Short.toUnsignedInt(ByteBuffer.wrap(sockaddr).getShort(2)) == wanted.getPort()
                && InetAddress.getByAddress(ip).equals(wanted.getAddress());
    }
}
