package tally.feeder.verify;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveEntry;
import tally.feeder.archive.ArchiveFormat;
import tally.feeder.archive.ArchiveReader;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/**
 * The selected batches of one folder that verify, in the order of its files. Whatever else these hold becomes a fault.
 * Other threads unpack and verify a little ahead.
 */
final class VerifiedBatches {
    /** What all folders share. {@code bytesRead} is told the progress. */
    record Context(Selection selection, Faults faults, Executor workers, LongConsumer bytesRead) {}

    /** With {@code first}, it begins its file. */
    private record Pending(Path file, boolean first, CompletableFuture<List<ArchiveEntry>> entries) {}

    private final Context context;
    private final Iterator<Path> files;
    private final String folderName;
    private final int ahead;
    private final Deque<Pending> pending = new ArrayDeque<>();
    private Path reading = Path.of("");
    private @Nullable ArchiveReader reader;

    // Of the chunk that is being handed over.
    private Path file = Path.of("");
    private Iterator<ArchiveEntry> entries = Collections.emptyIterator();
    private ArchiveEntry.@Nullable Info info;
    private long offset;

    /** {@code ahead} is how many chunks may be at work, each of up to a mebibyte. */
    VerifiedBatches(Context context, String folderName, List<Path> files, int ahead) {
        this.context = context;
        this.folderName = ArchiveFormat.isFeederFolder(folderName) ? folderName : "";
        this.files = files.iterator();
        this.ahead = ahead;
    }

    /** Null at the end. */
    @Nullable
    ArchivedBatch next() {
        while (entries.hasNext() || nextChunk()) {
            ArchiveEntry entry = entries.next();
            offset = entry.offset();
            if (entry instanceof ArchiveEntry.Batch read && read.batch() instanceof VerifiedBatch batch) {
                ArchivedBatch archived = new ArchivedBatch(batch, info, context.selection());
                if (isExpected(batch.key()) && archived.isInSelectedTime()) {
                    return archived;
                }
            } else if (entry instanceof ArchiveEntry.Info read) {
                info = read;
            } else if (entry instanceof ArchiveEntry.Damage damage) {
                fault(damage.problem());
            } else {
                context.faults().addTornTail(file, offset);
            }
        }
        return null;
    }

    /** At the batch that was last handed over. */
    void fault(String problem) {
        context.faults().add(file, offset, problem);
    }

    private boolean isExpected(PublicKey key) {
        Map<PublicKey, String> accepted = context.selection().accepted();
        if (!folderName.isEmpty() && !folderName.equals(key.toHex())) {
            fault("a batch under another key than its folder's: " + key);
            return false;
        } else if (!context.selection().hasFeeder(key)) {
            return false;
        } else if (!accepted.isEmpty() && !accepted.containsKey(key)) {
            fault("a batch under a key that is not accepted: " + key);
            return false;
        }
        return true;
    }

    private boolean nextChunk() {
        while (!entries.hasNext()) {
            while (pending.size() < ahead && (reader != null || files.hasNext())) {
                readChunk();
            }
            Pending next = pending.poll();
            if (next == null) {
                return false;
            }
            file = next.file();
            info = next.first() ? null : info;
            entries = next.entries().join().iterator();
        }
        return true;
    }

    private void readChunk() {
        boolean first = reader == null;
        long position = reader == null ? 0 : reader.position();
        try {
            if (reader == null) {
                reading = files.next();
                reader = ArchiveReader.open(reading, context.selection().batchTimes());
            }
            ArchiveReader.Chunk chunk = reader.next();
            context.bytesRead().accept(reader.position() - position);
            if (chunk != null) {
                pending.add(new Pending(
                        reading, first, CompletableFuture.supplyAsync(() -> verify(chunk), context.workers())));
                return;
            }
        } catch (IOException e) {
            context.faults().addUnreadable(reading, position, e);
        }
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    /** Each batch that remains is a verified one. */
    private List<ArchiveEntry> verify(ArchiveReader.Chunk chunk) {
        List<ArchiveEntry> checked = new ArrayList<>();
        for (ArchiveEntry entry : chunk.entries()) {
            if (!(entry instanceof ArchiveEntry.Batch read)) {
                checked.add(entry);
            } else if (context.selection().batchTimes().contains(read.batch().wallMillis())) {
                try {
                    VerifiedBatch batch = new VerifiedBatch(read.batch());
                    // It is remembered, so the thread that checks the chain need not work it out.
                    batch.hash();
                    checked.add(new ArchiveEntry.Batch(entry.offset(), batch));
                } catch (ProtocolException e) {
                    checked.add(new ArchiveEntry.Damage(entry.offset(), String.valueOf(e.getMessage())));
                }
            }
        }
        return checked;
    }
}
