package tally.feeder.runtime.linux;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.loop.Link;

/** A socket on the loop's selector. */
final class SocketLink implements Link, Runnable {
    /** Reads are paced, and decoders drop a reader that pushes back. */
    private static final int SOURCE_RECEIVE_BUFFER = 256 * 1024;

    /** This holds all that may be unacknowledged. Linux doubles it for its own bookkeeping. */
    private static final int RELAY_SEND_BUFFER = 256 * 1024;

    private final SocketChannel channel;
    private final SelectionKey key;
    private final String peer;
    private @Nullable TcpQueue queue;
    private int interest;
    private boolean ready;

    SocketLink(Selector selector, SocketChannel channel, SocketAddress peer) throws IOException {
        this.channel = channel;
        this.peer = peer instanceof InetSocketAddress ip ? ip.getAddress().getHostAddress() : "a local program";
        key = channel.configureBlocking(false).register(selector, 0, this);
    }

    static Link connect(Selector selector, InetSocketAddress address, Purpose purpose) throws IOException {
        SocketChannel channel = SocketChannel.open();
        try {
            if (purpose == Purpose.SOURCE) {
                channel.setOption(StandardSocketOptions.SO_RCVBUF, SOURCE_RECEIVE_BUFFER);
                // A source is never written to, so only this notices that its machine has gone: within two minutes.
                channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
                channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 60);
                channel.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, 10);
                channel.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 6);
            } else {
                channel.setOption(StandardSocketOptions.SO_SNDBUF, RELAY_SEND_BUFFER);
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            }
            SocketLink link = new SocketLink(selector, channel, address);
            if (!channel.connect(address)) {
                link.want(SelectionKey.OP_CONNECT);
            }
            return link;
        } catch (IOException | UnsupportedAddressTypeException e) {
            channel.close();
            throw e instanceof IOException io ? io : new SocketException("this machine has no IPv6");
        }
    }

    /** Is called when the selector has news of this socket. */
    @Override
    public void run() {
        ready = true;
    }

    @Override
    public boolean isConnected() throws IOException {
        if (interest == SelectionKey.OP_CONNECT && channel.finishConnect()) {
            want(0);
        }
        return interest != SelectionKey.OP_CONNECT;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        // The selector is watching and has said nothing, so the system call would find nothing.
        if ((interest & SelectionKey.OP_READ) != 0 && !ready) {
            return 0;
        }
        ready = false;
        int count = channel.read(into);
        if (count < 0) {
            throw new EOFException();
        }
        return count;
    }

    @Override
    public void write(ByteBuffer from) throws IOException {
        channel.write(from);
    }

    @Override
    public int unacknowledged() throws IOException {
        if (queue == null) {
            queue = new TcpQueue(channel);
        }
        return queue.unacknowledged();
    }

    @Override
    public int retransmissions() {
        return queue == null ? 0 : queue.retransmissions();
    }

    @Override
    public void reset() {
        try {
            channel.setOption(StandardSocketOptions.SO_LINGER, 0);
        } catch (IOException e) {
            // The socket is closed already.
        }
        close();
    }

    @Override
    public void wakeWhen(boolean readable, boolean writable) {
        want((readable ? SelectionKey.OP_READ : 0) | (writable ? SelectionKey.OP_WRITE : 0));
    }

    @Override
    public void endOutput() throws IOException {
        channel.shutdownOutput();
    }

    @Override
    public String peer() {
        return peer;
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // Linux frees the descriptor whatever close() says, and there is nobody left to tell.
        }
    }

    private void want(int operations) {
        if (operations != interest) {
            interest = operations;
            key.interestOps(operations);
        }
    }
}
