package tally.feeder.verify;

import static tally.feeder.limit.Millis.HOUR;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.RecordFile;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** Writes the batches that hold the selection, whole and as signed, as an archive in format 1 that verifies alone. */
public final class Excerpt implements Output {
    private final Path folder;
    private @Nullable RecordFile file;
    // Of that file.
    private @Nullable PublicKey key;
    private long hour;
    private byte @Nullable [] info;

    public Excerpt(Path folder) throws IOException {
        this.folder = folder;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(Files.createDirectories(folder))) {
            if (entries.iterator().hasNext()) {
                throw new IOException("it is not empty; name a new folder");
            }
        }
    }

    @Override
    public void accept(ArchivedBatch archived) throws IOException {
        if (!archived.holdsSelection()) {
            return;
        }
        VerifiedBatch batch = archived.batch();
        byte[] applying = archived.info() == null ? null : archived.info().signed();
        if (file == null
                || !batch.key().equals(key)
                || batch.wallMillis() / HOUR != hour
                || (applying == null && info != null)) {
            finish();
            key = batch.key();
            hour = batch.wallMillis() / HOUR;
            info = null;
            file = new RecordFile(folder.resolve(key.toHex()), batch.wallMillis());
        }
        if (applying != null && !Arrays.equals(applying, info)) {
            info = applying;
            file.append(false, applying);
        }
        file.append(true, batch.signed());
    }

    @Override
    public void finish() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
