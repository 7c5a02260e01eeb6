package tally.feeder.runtime.settings;

/** A setting or a key that the owner has to fix. The message says where it is, what is wrong and what to write. */
public final class BadSetting extends Exception {
    private static final long serialVersionUID = 1;

    public BadSetting(String message) {
        super(message);
    }
}
