package tally.feeder.runtime.linux;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.Closeable;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Finds a connection among the descriptors of this process, on the real kernel. */
class TcpQueueTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress("127.0.0.1", 0);

    private final List<Closeable> opened = new ArrayList<>();

    @AfterEach
    void close() throws IOException {
        for (Closeable each : opened) {
            each.close();
        }
    }

    @Test
    void aDeadSocketWithTheSamePortDoesNotHideAConnectionHoweverManyDescriptorsLieBetween() throws IOException {
        SocketChannel dead = resetConnection();
        for (int i = 0; i < 1500; i++) {
            opened.add(new FileInputStream("/dev/null"));
        }
        SocketChannel alive = connect(dead.getLocalAddress(), listen());
        writeUntilFull(alive);

        assertTrue(new TcpQueue(alive).unacknowledged() > 0);
    }

    @Test
    void twoConnectionsFromOnePortAreToldApart() throws IOException {
        SocketChannel idle = connect(ANY_PORT, listen());
        SocketChannel full = connect(idle.getLocalAddress(), listen());
        writeUntilFull(full);

        assertEquals(0, new TcpQueue(idle).unacknowledged());
        assertTrue(new TcpQueue(full).unacknowledged() > 0);
    }

    @Test
    void aConnectionThatWasResetIsReportedAsThat() throws IOException {
        SocketChannel dead = resetConnection();

        assertEquals(
                "Connection reset",
                assertThrows(SocketException.class, () -> new TcpQueue(dead)).getMessage());
    }

    private ServerSocketChannel listen() throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open();
        opened.add(listener);
        return listener.setOption(StandardSocketOptions.SO_RCVBUF, 4096).bind(ANY_PORT);
    }

    private SocketChannel connect(SocketAddress from, ServerSocketChannel to) throws IOException {
        SocketChannel channel = SocketChannel.open();
        opened.add(channel);
        channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(from).connect(to.getLocalAddress());
        return channel;
    }

    private SocketChannel resetConnection() throws IOException {
        ServerSocketChannel listener = listen();
        SocketChannel channel = connect(ANY_PORT, listener);
        listener.accept().setOption(StandardSocketOptions.SO_LINGER, 0).close();
        assertThrows(SocketException.class, () -> channel.read(ByteBuffer.allocate(1)));
        return channel;
    }

    /** The peer never reads, so most of this stays unacknowledged. */
    private static void writeUntilFull(SocketChannel channel) throws IOException {
        channel.configureBlocking(false);
        ByteBuffer bytes = ByteBuffer.allocate(1 << 20);
        do {
            channel.write(bytes.clear());
        } while (!bytes.hasRemaining());
    }
}
