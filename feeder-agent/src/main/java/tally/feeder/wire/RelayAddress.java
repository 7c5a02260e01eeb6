package tally.feeder.wire;

import org.jspecify.annotations.Nullable;

/** {@code HOST:PORT=KEY}: where a relay is, and the key that it must prove. */
public record RelayAddress(Endpoint endpoint, PublicKey key) {
    public static RelayAddress parse(String text) {
        return parse(text, true);
    }

    /** Parses like {@link #parse}, but does not check that the key is usable. */
    public static RelayAddress parseHint(String text) {
        return parse(text, false);
    }

    private static RelayAddress parse(String text, boolean checkKey) {
        int equals = text.indexOf('=');
        if (equals < 0 || equals == text.length() - 1) {
            throw new IllegalArgumentException("write HOST:PORT=KEY; the relay's operator publishes all three");
        }
        Endpoint endpoint = Endpoint.parse(text.substring(0, equals).strip());
        String key = text.substring(equals + 1).strip();
        return new RelayAddress(endpoint, checkKey ? PublicKey.parse(key) : PublicKey.parseUnchecked(key));
    }

    @Override
    public String toString() {
        return endpoint + "=" + key;
    }

    /** This is written by hand, because linking a record's generated method costs a running feeder a megabyte. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RelayAddress address && toString().equals(address.toString());
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }
}
