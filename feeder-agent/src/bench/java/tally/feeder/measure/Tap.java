package tally.feeder.measure;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.linux.Pty;
import tally.feeder.runtime.loop.Host;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;

/** A decoder's output, on a loopback port or a pty. Everybody who is connected gets the same bytes. */
final class Tap {
    private final Listener listener;
    private final Pty pty;
    private final List<Link> links = new ArrayList<>();
    private final List<ByteBuffer> waiting = new ArrayList<>();

    final String address;

    /** What was sent while somebody was connected. */
    long receptions;

    Tap(Host host) throws IOException {
        listener = Loopback.listen(host);
        pty = null;
        address = Loopback.addressOf(listener);
    }

    Tap(Path device) throws IOException {
        listener = null;
        pty = new Pty(device);
        address = device.toString();
        waiting.add(ByteBuffer.allocate(8 << 20).flip());
    }

    int readers() {
        return waiting.size();
    }

    void send(ByteBuffer bytes, int count) {
        receptions += waiting.isEmpty() ? 0 : count;
        waiting.forEach(queue -> queue.compact().put(bytes.duplicate()).flip());
    }

    /** Returns whether everything has been written. */
    boolean poll() throws IOException {
        for (Link link = pty == null ? listener.accept() : null; link != null; link = listener.accept()) {
            links.add(link);
            waiting.add(ByteBuffer.allocate(2 << 20).flip());
        }
        for (int i = waiting.size() - 1; i >= 0; i--) {
            if (pty != null) {
                pty.write(waiting.get(i));
            } else if (waiting.get(i).hasRemaining()) {
                write(i);
            }
        }
        return waiting.stream().noneMatch(ByteBuffer::hasRemaining);
    }

    void hangUp() {
        links.forEach(Link::close);
        links.clear();
        waiting.clear();
    }

    private void write(int reader) {
        try {
            links.get(reader).write(waiting.get(reader));
        } catch (IOException gone) {
            links.remove(reader).close();
            waiting.remove(reader);
        }
    }
}
