package tally.feeder.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The Unix socket on which a running feeder answers with its status. Nothing is ever written to it. */
public final class LocalSocket {
    public static final String NAME = "status.sock";

    /** Many times the report of a feeder with sixteen relays. */
    private static final int MAX_ANSWER_BYTES = 256 * 1024;

    private LocalSocket() {}

    /** Where it belongs, if systemd gave this process a folder under /run. */
    public static Optional<Path> ofService() {
        String folder = System.getenv("RUNTIME_DIRECTORY");
        return folder == null ? Optional.empty() : Optional.of(Path.of(folder, NAME));
    }

    /**
     * The answer, or nothing if no feeder runs there.
     *
     * @throws SocketTimeoutException if one runs and does not answer
     */
    public static Optional<String> ask(Path socket, long timeoutMillis) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
                Selector selector = Selector.open()) {
            if (!connect(channel, socket)) {
                return Optional.empty();
            }
            channel.register(selector, SelectionKey.OP_READ);
            ByteBuffer answer = ByteBuffer.allocate(MAX_ANSWER_BYTES);
            while (answer.hasRemaining() && channel.read(answer) >= 0) {
                selector.selectedKeys().clear();
                if (selector.select(timeoutMillis) == 0) {
                    throw new SocketTimeoutException("it did not answer");
                }
            }
            return Optional.of(new String(answer.array(), 0, answer.position(), UTF_8));
        }
    }

    static boolean isServed(Path socket) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            return connect(channel, socket);
        }
    }

    private static boolean connect(SocketChannel channel, Path socket) throws IOException {
        if (!Files.exists(socket)) {
            return false;
        }
        try {
            channel.configureBlocking(false);
            return channel.connect(UnixDomainSocketAddress.of(socket));
        } catch (ConnectException leftBehind) {
            return false;
        }
    }
}
