package tally.feeder.cli.service;

import static java.util.Objects.requireNonNull;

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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.linux.ServiceUser;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Environment;
import tally.feeder.wire.Identity;
import tally.feeder.wire.Wire;

/** The identity on disk. It is the antenna's name for ever, so nothing but {@code key --new} ever replaces it. */
public final class KeyFile {
    public static final String NAME = "key";
    /** With these words the system reports failures that can pass, and that no setting would mend. */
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
            TextFiles.create(kept, TextFiles.readState(file), TextFiles.PRIVATE);
            TextFiles.replace(file, fresh().toKeyFile(), TextFiles.PRIVATE);
        } catch (IOException e) {
            throw ProblemKind.CANNOT_WRITE.with(file, TextFiles.explain(e)).exception();
        }
        return Optional.of(kept);
    }

    /**
     * Returns the key, and makes it if there is none. Throws an IOException only for a failure that may pass, such as
     * a full disk.
     */
    public static Identity loadOrCreate(Path state) throws BadSetting, IOException {
        Path file = state.resolve(NAME);
        if (!exists(state)) {
            create(state, file);
        }
        return load(file);
    }

    /** Loads or makes the key for a command at a terminal, and warns if a new key may not last. */
    public static Identity loadOrCreate(Path state, Consumer<String> warnings) throws BadSetting, IOException {
        boolean isNew = !exists(state);
        Identity identity = loadOrCreate(state);
        Problem problem = isNew ? willNotLast(state) : null;
        if (problem != null) {
            warnings.accept("Warning about the new key: " + problem + ".");
        }
        return identity;
    }

    /** Makes the state folder, privately, unless it is there. */
    static void createFolder(Path state) throws IOException {
        if (!Files.isDirectory(state)) {
            Files.createDirectories(state.toAbsolutePath().resolve("..").normalize());
            Files.createDirectories(
                    state, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            if (ServiceUnit.isStateOfAnInstance(state)) {
                ServiceUser.give(state);
            }
        }
    }

    /**
     * Returns the key that a variable gives, directly or as a secret file, or null. It is used in place of the state
     * folder's key.
     */
    public static @Nullable Identity given(Environment environment) throws BadSetting {
        String text = environment.value(Environment.KEY);
        String file = environment.value(Environment.KEY_FILE);
        if (text != null && file != null) {
            throw new BadSetting(
                    Environment.KEY + " and " + Environment.KEY_FILE + " are both set; remove one of the two");
        }
        try {
            return text == null && file == null
                    ? null
                    : Identity.fromKeyFile(text != null ? text : TextFiles.read(Path.of(requireNonNull(file))));
        } catch (IOException e) {
            throw new BadSetting(Environment.KEY_FILE + ": cannot read " + file + ": " + TextFiles.explain(e));
        } catch (IllegalArgumentException e) {
            throw new BadSetting((text != null ? Environment.KEY : Environment.KEY_FILE) + ": " + e.getMessage()
                    + "; make one with head -c 32 /dev/urandom | base64");
        }
    }

    /** Returns why a key that was just made here may not last, or null. */
    public static @Nullable Problem willNotLast(Path state) {
        try {
            String type = Files.getFileStore(state).type();
            return List.of("tmpfs", "ramfs", "overlay").contains(type)
                    ? ProblemKind.KEY_WILL_NOT_LAST.with(type)
                    : null;
        } catch (IOException unknown) {
            // In a chroot, as when a card's image is prepared, Java finds no mount point. The key is good all the same.
            return null;
        }
    }

    public static boolean exists(Path state) {
        return !Files.notExists(state.resolve(NAME), LinkOption.NOFOLLOW_LINKS);
    }

    /** Returns the key that a sink still answers under while its feeders move to a new one. */
    public static Optional<Identity> loadOld(Path state) throws BadSetting {
        Path file = state.resolve(NAME + ".old");
        return Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? Optional.of(load(file)) : Optional.empty();
    }

    public static Identity load(Path file) throws BadSetting {
        try {
            return Identity.fromKeyFile(TextFiles.readState(file));
        } catch (AccessDeniedException e) {
            throw new BadSetting("no permission to read the key " + file + "; " + Advice.either("use sudo, or ", "")
                    + "give the file to its folder's owner");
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
            createFolder(state);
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
            throw new BadSetting("cannot create the key " + file + ": " + cause
                    + Advice.either(
                            "; use sudo, or name another folder with --state",
                            "; give the volume to the container's user"));
        }
    }
}
