package tally.feeder.archive.query;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import tally.feeder.archive.format.TimeSpan;
import tally.feeder.wire.PublicKey;

/** Cuts a selection out of an archive, into a folder that can be handed to somebody else. */
public final class Excerpt {
    private final List<Path> archive;
    private final Selection selection;
    private final Path folder;
    private final IntConsumer progress;
    private boolean written;

    /** The folder must be new or empty. {@code progress} is told the percentage that is done. */
    public Excerpt(List<Path> archive, Selection selection, Path folder, IntConsumer progress) {
        this.archive = archive;
        this.selection = selection;
        this.folder = folder;
        this.progress = progress;
    }

    /** Writes the excerpt, unless it would be empty, and returns the report on the selection. */
    public VerifyReport write() throws IOException {
        if (Files.exists(folder)) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
                if (entries.iterator().hasNext()) {
                    throw new IOException("it is not empty; name a new folder");
                }
            }
        }
        VerifyReport report =
                selection.aircraft().isEmpty() ? copy(selection, batch -> batch.isIn(selection)) : copyAircraft();
        if (written) {
            explain();
        }
        return report;
    }

    public boolean isWritten() {
        return written;
    }

    /** The map is made from the excerpt alone, so that whoever is given it can make the same one. */
    private void explain() throws IOException {
        VerifyReport content;
        if (selection.aircraft().isEmpty()) {
            content = Verifier.verify(folder);
        } else {
            Selection whole = selection.between(Long.MIN_VALUE, Long.MAX_VALUE);
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(folder.resolve(ExcerptNote.MAP)))) {
                content = new Verifier(List.of(folder), whole, progress)
                        .run(new Flights(whole, null, new FlightMap(out)));
            }
        }
        Files.writeString(folder.resolve(ExcerptNote.FILE), ExcerptNote.of(selection, content));
    }

    /**
     * Copies each feeder's batches from the first with one of the aircraft to the last, so that the excerpt has no gap
     * of its own making.
     */
    private VerifyReport copyAircraft() throws IOException {
        Map<PublicKey, TimeSpan> spans = new HashMap<>();
        VerifyReport report = new Verifier(archive, selection, progress).run(archived -> {
            PublicKey key = archived.batch().key();
            archived.forEach(
                    selection,
                    (heard, millis) -> spans.put(
                            key,
                            spans.getOrDefault(key, TimeSpan.NONE)
                                    .with(archived.batch().wallMillis())));
        });
        if (!spans.isEmpty()) {
            TimeSpan all = spans.values().stream()
                    .reduce(
                            TimeSpan.NONE,
                            (sum, each) -> sum.with(each.earliest()).with(each.latest()));
            copy(
                    selection.between(all.earliest(), all.latest()),
                    archived -> spans.getOrDefault(archived.batch().key(), TimeSpan.NONE)
                            .contains(archived.batch().wallMillis()));
        }
        return report;
    }

    private VerifyReport copy(Selection read, Predicate<ArchivedBatch> wanted) throws IOException {
        ExcerptFiles files = new ExcerptFiles(folder, wanted);
        VerifyReport report = new Verifier(archive, read, progress).run(files);
        written = !files.isEmpty();
        return report;
    }
}
