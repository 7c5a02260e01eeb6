package tally.feeder.archive.format;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a packed file, in format 2 or 4. It is written whole, so anything that is missing from it is damage and no
 * torn tail.
 */
final class BlockReader implements ArchiveReader {
    private static final int FIRST_BLOCK_AT = ArchiveFormat.HEADING_BYTES + BlockHead.BYTES;

    private final ByteWindow window;
    private final TimeSpan wanted;
    private final @Nullable BlockHead file;
    private @Nullable String headFault;
    private boolean ended;

    BlockReader(ByteWindow window, TimeSpan wanted) throws IOException {
        this.window = window;
        this.wanted = wanted;
        headFault = hasHeading(window) ? null : "no heading of a packed archive in a format that this release reads";
        window.skip(ArchiveFormat.HEADING_BYTES);
        file = BlockHead.peek(window, BlockHead.OF_FILE);
        headFault = file == null ? "a packed file whose head is damaged" : headFault;
        window.skip(window.peek(BlockHead.BYTES));
        ended = file != null && !isWanted(file);
    }

    /**
     * Returns whether the file is a packed one. The heading decides, or if that is damaged the mark that follows it.
     */
    static boolean startsIn(ByteWindow window) throws IOException {
        int length = window.peek(FIRST_BLOCK_AT);
        return (length >= ArchiveFormat.HEADING_BYTES && hasHeading(window))
                || (length == FIRST_BLOCK_AT
                        && ByteBuffer.wrap(window.bytes()).getInt(ArchiveFormat.HEADING_BYTES) == BlockHead.OF_FILE);
    }

    /** Returns the times that the file's head states, or null if that head is damaged. */
    @Nullable
    TimeSpan times() {
        return file == null ? null : file.times();
    }

    @Override
    public @Nullable Chunk next() throws IOException {
        if (headFault != null) {
            Chunk fault = damage(0, headFault);
            headFault = null;
            return fault;
        }
        if (!ended && window.peek(1) > 0) {
            long offset = position();
            BlockHead head = BlockHead.peek(window, BlockHead.OF_BLOCK);
            if (head == null) {
                skipTo(offset + 1);
                return damage(offset, "a packed block whose head is damaged");
            } else if (isWanted(head)) {
                return read(head, offset);
            }
            window.skip(BlockHead.BYTES + head.length());
            return () -> List.of(new ArchiveEntry.PassedOver(offset));
        }
        boolean wrongLength = !ended && file != null && position() != FIRST_BLOCK_AT + file.length();
        ended = true;
        return wrongLength ? damage(position(), "a packed file that is not as long as it says") : null;
    }

    @Override
    public void forEachTime(TimeVisitor visitor) throws IOException {
        for (skipTo(position()); window.peek(1) > 0; skipTo(position())) {
            BlockHead head = requireNonNull(BlockHead.peek(window, BlockHead.OF_BLOCK));
            visitor.visit(position(), head.times());
            window.skip(BlockHead.BYTES + head.length());
        }
    }

    @Override
    public long position() {
        return window.position();
    }

    @Override
    public void skipTo(long offset) throws IOException {
        window.skip(Math.max(0, offset - position()));
        while (window.peek(1) > 0 && BlockHead.peek(window, BlockHead.OF_BLOCK) == null) {
            window.skip(1);
        }
    }

    @Override
    public void close() {
        window.close();
    }

    /** When the whole archive is read, no block is passed over, whatever its head says. */
    private boolean isWanted(BlockHead head) {
        return wanted.isAll() || head.times().overlaps(wanted);
    }

    private Chunk read(BlockHead head, long offset) throws IOException {
        window.skip(BlockHead.BYTES);
        int length = window.peek((int) head.length());
        byte[] packed = Arrays.copyOfRange(window.bytes(), window.start(), window.start() + length);
        window.skip(length);
        if (length != head.length() || BlockHead.checksum(packed, 0, length) != head.checksum()) {
            return damage(offset, "a packed block that is damaged");
        }
        TimeSpan ofFile = file == null ? TimeSpan.ALL : file.times();
        TimeSpan times = new TimeSpan(
                Math.max(ofFile.earliest(), head.times().earliest()),
                Math.min(ofFile.latest(), head.times().latest()));
        return () -> BlockUnpacker.unpack(packed, times, offset);
    }

    private static Chunk damage(long offset, String problem) {
        return () -> List.of(new ArchiveEntry.Damage(offset, problem));
    }

    private static boolean hasHeading(ByteWindow window) {
        return ArchiveFormat.isPacked(ArchiveFormat.formatOf(window.bytes(), ArchiveFormat.HEADING_BYTES));
    }
}
