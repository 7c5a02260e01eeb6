package tally.feeder.archive.format;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file that is read forwards, with a view of the bytes that come next. */
final class ByteWindow implements Closeable {
    private final InputStream in;
    private byte[] bytes = new byte[0];
    private int start;
    private int end;
    private long position;

    ByteWindow(Path file) throws IOException {
        in = Files.newInputStream(file);
    }

    /** Brings the next bytes into view, and returns how many of them the file has. */
    int peek(int count) throws IOException {
        if (end - start < count) {
            if (start + count > bytes.length) {
                byte[] larger = count > bytes.length / 2 ? new byte[Math.max(1024, 2 * count)] : bytes;
                System.arraycopy(bytes, start, larger, 0, end - start);
                bytes = larger;
                end -= start;
                start = 0;
            }
            end += in.readNBytes(bytes, end, bytes.length - end);
        }
        return Math.min(count, end - start);
    }

    /** Returns the array that holds the bytes in view, from {@link #start()} on. It is valid until the next peek. */
    byte[] bytes() {
        return bytes;
    }

    int start() {
        return start;
    }

    /** Returns the offset in the file of the first byte in view. */
    long position() {
        return position;
    }

    void skip(long count) throws IOException {
        int inView = (int) Math.min(count, end - start);
        start += inView;
        position += inView + (count > inView ? in.skip(count - inView) : 0);
    }

    @Override
    public void close() {
        try {
            in.close();
        } catch (IOException e) {
            // Nothing was written, so nothing can be lost.
        }
    }
}
