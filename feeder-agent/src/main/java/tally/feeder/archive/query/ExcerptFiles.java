package tally.feeder.archive.query;

import static tally.feeder.runtime.Millis.HOUR;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.format.RecordFile;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.SignedRecord;
import tally.feeder.wire.VerifiedBatch;

/**
 * Writes batches whole and as signed, with their receiver infos and receipts, as a plain archive that verifies alone.
 * After the last wanted batch it goes on to the receipt that covers it.
 */
final class ExcerptFiles implements Export {
    private final Path folder;
    private final Predicate<ArchivedBatch> wanted;

    /** These are the batches that were written last in their chains, and whose receipt is still to come. */
    private final List<ArchivedBatch> uncovered = new ArrayList<>();

    private @Nullable RecordFile file;

    // These describe the file that is being written.
    private @Nullable PublicKey key;
    private long hour;
    private byte @Nullable [] info;

    ExcerptFiles(Path folder, Predicate<ArchivedBatch> wanted) {
        this.folder = folder;
        this.wanted = wanted;
    }

    boolean isEmpty() {
        return file == null;
    }

    @Override
    public void accept(ArchivedBatch archived) throws IOException {
        boolean awaited = uncovered.removeIf(archived::follows);
        if (!awaited && !wanted.test(archived)) {
            return;
        }
        VerifiedBatch batch = archived.batch();
        byte[] applying = archived.info() == null ? null : archived.info().signed();
        if (file == null
                || !batch.key().equals(key)
                || (batch.wallMillis() / HOUR != hour && !awaited)
                || (applying == null && info != null)) {
            finish();
            key = batch.key();
            hour = batch.wallMillis() / HOUR;
            info = null;
            file = new RecordFile(folder.resolve(key.toHex()), batch.wallMillis());
        }
        if (applying != null && !Arrays.equals(applying, info)) {
            info = applying;
            file.append(SignedRecord.INFO, applying);
        }
        file.append(SignedRecord.BATCH, batch.signed());
        if (archived.receipt() != null) {
            file.append(SignedRecord.RECEIPT, archived.receipt().signed());
        } else if (archived.times().sink != null) {
            uncovered.add(archived);
        }
    }

    @Override
    public void finish() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
