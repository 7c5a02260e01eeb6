package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The Unix socket on which a running feeder answers with its status. Nothing is ever written to it. */
public final class LocalSocket {
    public static final String NAME = "status.sock";
    /** On a second socket of this name, a feeder answers with its history in the same way. */
    public static final String HISTORY_NAME = "history.sock";

    /** This is several times the report of a sink with 1,024 feeders. */
    private static final int MAX_ANSWER_BYTES = 2 << 20;

    private static final String STATE_LINK = "state";

    private LocalSocket() {}

    /** Returns the socket's path if systemd has given this process a folder under /run. */
    public static Optional<Path> ofService() {
        String folder = System.getenv("RUNTIME_DIRECTORY");
        return folder == null ? Optional.empty() : Optional.of(Path.of(folder, NAME));
    }

    /**
     * Puts a link to the state folder beside the socket, because others may not look into a service's state folder
     * itself.
     */
    public static void announce(Path state) throws IOException {
        Optional<Path> link = ofService().map(socket -> socket.resolveSibling(STATE_LINK));
        if (link.isPresent()) {
            Files.deleteIfExists(link.get());
            Files.createSymbolicLink(link.get(), state.toRealPath());
        }
    }

    /** Returns the socket of the service that runs on this state folder, if one does. */
    public static Optional<Path> ofServiceOn(Path state) throws IOException {
        Path real = Files.exists(state)
                ? state.toRealPath()
                : state.toAbsolutePath().normalize();
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(Path.of("/run"))) {
            for (Path folder : folders) {
                Path link = folder.resolve(STATE_LINK);
                if (folder.getFileName().toString().startsWith("tally-feeder")
                        && Files.isSymbolicLink(link)
                        && Files.readSymbolicLink(link).equals(real)) {
                    return Optional.of(folder.resolve(NAME));
                }
            }
        }
        return Optional.empty();
    }

    /**
     * Returns the answer, or nothing if no process runs there.
     *
     * @throws SocketTimeoutException if a process runs and does not answer
     */
    public static Optional<String> ask(Path socket, long timeoutMillis) throws IOException {
        // Only a blocking connect waits its turn when the listener's queue is full.
        FutureTask<Optional<String>> answer = new FutureTask<>(() -> {
            try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
                return connect(channel, socket)
                        ? Optional.of(
                                new String(Channels.newInputStream(channel).readNBytes(MAX_ANSWER_BYTES), UTF_8))
                        : Optional.empty();
            }
        });
        new Thread(answer, "status").start();
        try {
            return answer.get(timeoutMillis, TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
        } catch (TimeoutException | InterruptedException e) {
            answer.cancel(true);
            throw new SocketTimeoutException("it did not answer");
        }
    }

    public static boolean isServed(Path socket) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            channel.configureBlocking(false);
            return connect(channel, socket);
        }
    }

    private static boolean connect(SocketChannel channel, Path socket) throws IOException {
        if (!Files.exists(socket, LinkOption.NOFOLLOW_LINKS) || Files.isSymbolicLink(socket)) {
            return false;
        }
        try {
            return channel.connect(UnixDomainSocketAddress.of(socket));
        } catch (ConnectException leftBehind) {
            return false;
        }
    }
}
