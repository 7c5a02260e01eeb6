package tally.feeder.runtime;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** This release. */
public final class Version {
    /** The name and version, as relays and the owner see them. */
    public static final String SOFTWARE = "tally-feeder " + read();

    private Version() {}

    /** The build writes the file. */
    private static String read() {
        try (InputStream in = requireNonNull(Version.class.getModule().getResourceAsStream("tally-feeder.version"))) {
            return new String(in.readAllBytes(), US_ASCII).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
