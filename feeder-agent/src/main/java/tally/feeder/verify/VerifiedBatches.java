package tally.feeder.verify;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.ArchiveEntry;
import tally.feeder.archive.RecordReader;
import tally.feeder.wire.VerifiedBatch;

/** The batches in a list of files that verify, each once. Whatever else they hold becomes a fault. */
final class VerifiedBatches {
    private final Iterator<Path> files;
    private final ChainIndex chains;
    private final Faults faults;
    private final LongConsumer bytesRead;
    private Path file = Path.of("");
    private @Nullable RecordReader reader;
    private ArchiveEntry.@Nullable Info info;

    VerifiedBatches(List<Path> files, ChainIndex chains, Faults faults, LongConsumer bytesRead) {
        this.files = files.iterator();
        this.chains = chains;
        this.faults = faults;
        this.bytesRead = bytesRead;
    }

    /** Null at the end. */
    @Nullable
    ArchivedBatch next() {
        for (ArchiveEntry entry = nextEntry(); entry != null; entry = nextEntry()) {
            if (entry instanceof ArchiveEntry.Batch read) {
                try {
                    VerifiedBatch batch = new VerifiedBatch(read.batch());
                    if (chains.add(batch)) {
                        return new ArchivedBatch(
                                batch, info != null && info.info().key().equals(batch.key()) ? info : null);
                    }
                } catch (ProtocolException e) {
                    faults.add(file, entry.offset(), String.valueOf(e.getMessage()));
                }
            } else if (entry instanceof ArchiveEntry.Info read) {
                info = read;
            } else if (entry instanceof ArchiveEntry.Damage damage) {
                faults.add(file, entry.offset(), damage.problem());
            } else {
                faults.addTornTail(file, entry.offset());
            }
        }
        return null;
    }

    private @Nullable ArchiveEntry nextEntry() {
        while (reader != null || files.hasNext()) {
            long position = reader == null ? 0 : reader.position();
            try {
                if (reader == null) {
                    file = files.next();
                    info = null;
                    reader = new RecordReader(file);
                }
                ArchiveEntry entry = reader.next();
                bytesRead.accept(reader.position() - position);
                if (entry != null) {
                    return entry;
                }
            } catch (IOException e) {
                faults.addUnreadable(file, position, e);
            }
            if (reader != null) {
                reader.close();
                reader = null;
            }
        }
        return null;
    }
}
