package tally.feeder.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Optional;
import tally.feeder.host.TextFiles;
import tally.feeder.settings.BadSetting;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Wire;

/** The identity on disk. It is the antenna's name for ever, so it is made once and never replaced. */
final class KeyFile {
    static final String NAME = "key";

    private KeyFile() {}

    static Identity loadOrCreate(Path state) throws BadSetting {
        Path file = state.resolve(NAME);
        if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
            create(state, file);
        }
        return load(file);
    }

    /** The key that a sink still answers under while its feeders move to a new one. */
    static Optional<Identity> loadOld(Path state) throws BadSetting {
        Path file = state.resolve(NAME + ".old");
        return Files.exists(file) ? Optional.of(load(file)) : Optional.empty();
    }

    static Identity load(Path file) throws BadSetting {
        try {
            return Identity.fromKeyFile(TextFiles.read(file));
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

    static Identity fresh() {
        byte[] seed = new byte[Wire.KEY_BYTES];
        new SecureRandom().nextBytes(seed);
        return new Identity(seed);
    }

    private static void create(Path state, Path file) throws BadSetting {
        try {
            if (!Files.isDirectory(state)) {
                Files.createDirectories(state.toAbsolutePath().resolve("..").normalize());
                Files.createDirectory(
                        state, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            TextFiles.create(file, fresh().toKeyFile(), TextFiles.PRIVATE);
        } catch (IOException e) {
            // Another command may have made one at the same moment, and then that one is the identity.
            if (!Files.exists(file)) {
                throw new BadSetting("cannot create the key " + file + ": " + TextFiles.explain(e)
                        + "; use sudo, or name another folder with --state");
            }
        }
    }
}
