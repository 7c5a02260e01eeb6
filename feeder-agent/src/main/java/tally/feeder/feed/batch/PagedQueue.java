package tally.feeder.feed.batch;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import tally.feeder.runtime.loop.Host;

/** A queue of bytes, each addressed by its position since the start. It holds only the pages that are in use. */
final class PagedQueue {
    private static final int PAGE_BYTES = 32 << 10;
    /** With this many spare pages, steady traffic never has to ask the kernel for memory. */
    private static final int MAX_SPARE_PAGES = 4;
    /**
     * This buffer stands for a page that is gone, so that a wrong position throws an exception and does not crash the
     * process.
     */
    private static final ByteBuffer NO_PAGE = ByteBuffer.allocate(0);

    private final Host host;
    private final ByteBuffer[] pages;
    private final Deque<ByteBuffer> spare = new ArrayDeque<>();
    private long firstPage;
    private long end;

    /** The caller must never let it hold more than {@code capacity} bytes. */
    PagedQueue(Host host, int capacity) {
        this.host = host;
        pages = new ByteBuffer[capacity / PAGE_BYTES + 2];
    }

    long end() {
        return end;
    }

    void add(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            int count = Math.min(PAGE_BYTES - offset(end), bytes.remaining());
            lastPage().put(offset(end), bytes, bytes.position(), count);
            bytes.position(bytes.position() + count);
            end += count;
        }
    }

    /** Adds a long. The queue must hold nothing but longs, so that none lies across two pages. */
    void addLong(long value) {
        lastPage().putLong(offset(end), value);
        end += Long.BYTES;
    }

    long getLong(long at) {
        return pages[slot(at / PAGE_BYTES)].getLong(offset(at));
    }

    void copy(long from, long to, ByteBuffer into) {
        for (long at = from; at < to; ) {
            int count = (int) Math.min(PAGE_BYTES - offset(at), to - at);
            into.put(into.position(), pages[slot(at / PAGE_BYTES)], offset(at), count);
            into.position(into.position() + count);
            at += count;
        }
    }

    void discardBefore(long position) {
        for (; firstPage < position / PAGE_BYTES; firstPage++) {
            ByteBuffer page = pages[slot(firstPage)];
            pages[slot(firstPage)] = NO_PAGE;
            if (spare.size() < MAX_SPARE_PAGES) {
                spare.push(page);
            } else {
                host.free(page);
            }
        }
    }

    private ByteBuffer lastPage() {
        int slot = slot(end / PAGE_BYTES);
        if (offset(end) == 0) {
            pages[slot] = spare.isEmpty() ? host.allocate(PAGE_BYTES) : spare.pop();
        }
        return pages[slot];
    }

    private int slot(long page) {
        return (int) (page % pages.length);
    }

    private static int offset(long position) {
        return (int) (position % PAGE_BYTES);
    }
}
