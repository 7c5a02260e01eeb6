package tally.feeder.cli.setup;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tally.feeder.archive.store.Archive;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.sink.SinkSetting;

/** Proposes where an archive should lie and how large it may grow, and asks the owner. */
final class ArchiveDisk {
    /** Linux gives SD cards and eMMC this major device number. */
    private static final long MMC_MAJOR = 179;

    private static final String SD_WARNING =
            "Warning: that folder is on the SD card, which constant writing wears out. A USB disk that is mounted under /mnt is better.";

    private final Dialogue owner;
    private final Path proposal;

    /**
     * Proposes the usual folder, unless that is on an SD card and another disk is mounted. {@code root} is where those
     * are looked for.
     */
    ArchiveDisk(Dialogue owner, Path usual, Path root) throws IOException {
        this.owner = owner;
        proposal = isOnSdCard(usual) ? onOtherDisk(root, usual) : usual;
    }

    void propose() throws IOException {
        owner.say("It would lie in " + proposal + ", and delete its oldest files past " + limitFor(proposal) + ".");
        if (isOnSdCard(proposal)) {
            owner.say(SD_WARNING);
        }
    }

    /**
     * Returns the entries with the folder and the limit that the owner chose. Values that are set already are offered
     * again.
     */
    Entries ask(Entries entries) throws BadSetting, IOException {
        boolean isSet = !entries.get(SinkSetting.ARCHIVE).isOff();
        Entry folder = EditedFile.withWholePath(owner.askUntilAnswered(
                "The archive's folder",
                SinkSetting.ARCHIVE,
                isSet ? entries.get(SinkSetting.ARCHIVE).value() : proposal.toString()));
        if (folder.isOff()) {
            return entries.overriddenBy(Entries.of(List.of(folder)));
        }
        if (!folder.path().equals(proposal) && isOnSdCard(folder.path())) {
            owner.say(SD_WARNING);
        }
        // An archive that has no limit yet must not get one from a mere Enter, which would delete files.
        Entry limit = owner.askUntilAnswered(
                "Its limit, or off",
                SinkSetting.ARCHIVE_LIMIT,
                isSet || entries.has(SinkSetting.ARCHIVE_LIMIT)
                        ? entries.get(SinkSetting.ARCHIVE_LIMIT).value()
                        : limitFor(folder.path()));
        return entries.overriddenBy(Entries.of(List.of(folder, limit)));
    }

    /** Returns half of the room that is free. */
    private static String limitFor(Path folder) {
        long megabytes = Archive.nearestExisting(folder).toFile().getUsableSpace() / 2_000_000;
        return megabytes >= 1000 ? megabytes / 1000 + " GB" : Math.max(10, megabytes) + " MB";
    }

    private static boolean isOnSdCard(Path folder) throws IOException {
        return (deviceOf(Archive.nearestExisting(folder)) >> 8 & 0xFFF) == MMC_MAJOR;
    }

    private static Path onOtherDisk(Path root, Path otherwise) throws IOException {
        for (String parent : List.of("mnt", "srv", "media")) {
            File[] children = root.resolve(parent).toFile().listFiles(File::isDirectory);
            for (File each : Stream.concat(
                            Stream.of(root.resolve(parent).toFile()),
                            children == null
                                    ? Stream.empty()
                                    : Stream.of(children).sorted())
                    .toList()) {
                if (each.isDirectory()
                        && !isOnSdCard(each.toPath())
                        && Files.getFileStore(each.toPath()).name().startsWith("/dev/")) {
                    return each.toPath().resolve("tally-archive");
                }
            }
        }
        return otherwise;
    }

    private static long deviceOf(Path path) throws IOException {
        return (Long) Files.getAttribute(path, "unix:dev");
    }
}
