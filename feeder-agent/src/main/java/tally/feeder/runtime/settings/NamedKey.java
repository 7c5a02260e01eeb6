package tally.feeder.runtime.settings;

import tally.feeder.wire.PublicKey;

/** A feeder's key, and the name that an operator gives it, which may be empty. */
public record NamedKey(PublicKey key, String name) {
    private static final int MAX_NAME_LENGTH = 64;

    /** Reads {@code KEY} or {@code KEY NAME}. */
    public static NamedKey parse(String text) {
        String[] words = text.split(" +", 2);
        PublicKey key = PublicKey.parse(words[0]);
        String name = words.length > 1 ? SettingsFile.unquoted(words[1]) : "";
        if (name.length() > MAX_NAME_LENGTH) {
            throw new IllegalArgumentException("a name has at most " + MAX_NAME_LENGTH + " characters");
        } else if (name.length() == words[0].length() && name.endsWith("=")) {
            throw new IllegalArgumentException("give each key an accept line of its own");
        }
        return new NamedKey(key, name);
    }
}
