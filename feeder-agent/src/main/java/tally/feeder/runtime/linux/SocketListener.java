package tally.feeder.runtime.linux;

import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;

/** A listening TCP or Unix socket on the loop's selector. Every local user may connect to a Unix one. */
final class SocketListener implements Listener, Runnable {
    private static final int BACKLOG = 256;

    private final Selector selector;
    private final ServerSocketChannel channel;
    private final SelectionKey key;
    private final SocketAddress address;
    private boolean ready;

    SocketListener(Selector selector, SocketAddress wanted) throws IOException {
        this.selector = selector;
        channel = wanted instanceof UnixDomainSocketAddress
                ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                : ServerSocketChannel.open();
        try {
            if (wanted instanceof UnixDomainSocketAddress local) {
                bindLocal(local);
            } else {
                channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(wanted, BACKLOG);
            }
            address = channel.getLocalAddress();
            key = channel.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, this);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private void bindLocal(UnixDomainSocketAddress local) throws IOException {
        if (LocalSocket.isServed(local.getPath())) {
            throw new IOException("another process is using it");
        }
        Files.deleteIfExists(local.getPath());
        channel.bind(local, BACKLOG);
        // The mode is changed only in systemd's folder. Elsewhere another user could swap the socket for a link between
        // the two calls.
        if (LocalSocket.ofService()
                .filter(socket -> socket.equals(local.getPath().resolveSibling(LocalSocket.NAME)))
                .isPresent()) {
            Files.setPosixFilePermissions(local.getPath(), PosixFilePermissions.fromString("rw-rw-rw-"));
        }
    }

    /** Is called when the selector has news of this socket. */
    @Override
    public void run() {
        ready = true;
    }

    @Override
    public @Nullable Link accept() throws IOException {
        SocketChannel accepted = ready ? channel.accept() : null;
        if (accepted == null) {
            ready = false;
            return null;
        }
        try {
            return new SocketLink(selector, accepted, accepted.getRemoteAddress());
        } catch (IOException e) {
            accepted.close();
            throw e;
        }
    }

    @Override
    public void mute(boolean muted) {
        key.interestOps(muted ? 0 : SelectionKey.OP_ACCEPT);
    }

    @Override
    public SocketAddress address() {
        return address;
    }

    @Override
    public void close() {
        try {
            channel.close();
            if (address instanceof UnixDomainSocketAddress local) {
                Files.deleteIfExists(local.getPath());
            }
        } catch (IOException e) {
            // The next start removes a socket that nobody serves.
        }
    }
}
