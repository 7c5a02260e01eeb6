package tally.feeder.runtime.loop;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The result of a call that a helper thread is making. Its arrival wakes the loop. */
public final class Pending<T> {
    private volatile @Nullable T value;
    private volatile @Nullable IOException failure;

    public void succeed(T result) {
        value = result;
    }

    public void fail(IOException cause) {
        failure = cause;
    }

    /** Returns null until the call has ended, and throws if it has failed. */
    public @Nullable T result() throws IOException {
        IOException failed = failure;
        if (failed != null) {
            throw failed;
        }
        return value;
    }
}
