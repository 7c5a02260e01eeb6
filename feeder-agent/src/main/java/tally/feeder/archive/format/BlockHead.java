package tally.feeder.archive.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The head that stands before each block of a packed file, and once before them all.
 *
 * @param length the length of the block that follows, or of the rest of the file
 * @param checksum the block's checksum, or 0 in the file's head
 */
record BlockHead(TimeSpan times, long length, int checksum) {
    static final int BYTES = 36;
    static final int OF_FILE = 0x544C5946;
    static final int OF_BLOCK = 0x544C5942;
    /** The records of one block take at most this many bytes when unpacked, which bounds a reader's memory. */
    static final int MAX_RECORD_BYTES = 1 << 20;

    static int checksum(byte[] bytes, int from, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, from, length);
        return (int) crc.getValue();
    }

    /** Returns the head that comes next in the window, or null if no whole head with this mark does. */
    static @Nullable BlockHead peek(ByteWindow window, int mark) throws IOException {
        if (window.peek(BYTES) < BYTES) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(window.bytes(), window.start(), BYTES);
        if (in.getInt() != mark) {
            return null;
        }
        BlockHead head = new BlockHead(new TimeSpan(in.getLong(), in.getLong()), in.getLong(), in.getInt());
        boolean fits = head.length >= 0 && (mark == OF_FILE || head.length <= 2 * MAX_RECORD_BYTES);
        return fits && in.getInt() == checksum(window.bytes(), window.start(), BYTES - Integer.BYTES) ? head : null;
    }

    ByteBuffer toBytes(int mark) {
        ByteBuffer out = ByteBuffer.allocate(BYTES)
                .putInt(mark)
                .putLong(times.earliest())
                .putLong(times.latest())
                .putLong(length)
                .putInt(checksum);
        return out.putInt(checksum(out.array(), 0, out.position())).flip();
    }
}
