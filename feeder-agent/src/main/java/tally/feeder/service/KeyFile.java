package tally.feeder.service;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tally.feeder.problem.ProblemKind;
import tally.feeder.settings.BadSetting;
import tally.feeder.system.ServiceUser;
import tally.feeder.system.TextFiles;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Wire;

/** The identity on disk. It is the antenna's name for ever, so nothing but {@code key --new} ever replaces it. */
public final class KeyFile {
    public static final String NAME = "key";
    /** The system's words for failures that can pass, and that no setting would mend. */
    private static final List<String> PASSING = List.of("No space left", "Disk quota", "Input/output error");

    private KeyFile() {}

    /** Makes a new identity if there is an old one, and returns the file in which that is kept. */
    public static Optional<Path> replace(Path state) throws IOException {
        Path file = state.resolve(NAME);
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        Path kept = state.resolve(NAME + "." + Instant.now().toString().replace(":", ""));
        try {
            Files.createLink(kept, file);
            TextFiles.replace(file, fresh().toKeyFile(), TextFiles.PRIVATE);
        } catch (IOException e) {
            throw ProblemKind.CANNOT_WRITE.with(file, TextFiles.explain(e)).exception();
        }
        return Optional.of(kept);
    }

    /** Throws an IOException only for a failure that may pass, such as a full disk. */
    public static Identity loadOrCreate(Path state) throws BadSetting, IOException {
        Path file = state.resolve(NAME);
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            create(state, file);
        }
        return load(file);
    }

    /** The key that a sink still answers under while its feeders move to a new one. */
    public static Optional<Identity> loadOld(Path state) throws BadSetting {
        Path file = state.resolve(NAME + ".old");
        return Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? Optional.of(load(file)) : Optional.empty();
    }

    public static Identity load(Path file) throws BadSetting {
        try {
            return Identity.fromKeyFile(TextFiles.readState(file));
        } catch (AccessDeniedException e) {
            throw new BadSetting(
                    "no permission to read the key " + file + "; use sudo, or give the file to its folder's owner");
        } catch (IOException e) {
            throw new BadSetting("cannot read the key " + file + ": " + TextFiles.explain(e));
        } catch (IllegalArgumentException e) {
            throw new BadSetting("the key file " + file + " is damaged (" + e.getMessage()
                    + "); restore it from a backup, or delete it to start under a new name");
        }
    }

    public static Identity fresh() {
        byte[] seed = new byte[Wire.KEY_BYTES];
        new SecureRandom().nextBytes(seed);
        return new Identity(seed);
    }

    private static void create(Path state, Path file) throws BadSetting, IOException {
        try {
            if (!Files.isDirectory(state)) {
                Files.createDirectories(state.toAbsolutePath().resolve("..").normalize());
                Files.createDirectories(
                        state, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                if (Unit.isStateOfAnInstance(state)) {
                    ServiceUser.give(state);
                }
            }
            TextFiles.create(file, fresh().toKeyFile(), TextFiles.PRIVATE);
        } catch (IOException e) {
            // Another command may have made one at the same moment, and then that one is the identity.
            if (Files.exists(file)) {
                return;
            }
            String cause = TextFiles.explain(e);
            if (PASSING.stream().anyMatch(cause::contains)) {
                throw ProblemKind.CANNOT_CREATE_KEY.with(file, cause).exception();
            }
            throw new BadSetting(
                    "cannot create the key " + file + ": " + cause + "; use sudo, or name another folder with --state");
        }
    }
}
