package tally.feeder.archive;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.ReceiverInfo;

/** What verifying has found so far. */
public final class Findings {
    /** Past this many, faults and torn tails are only counted. */
    private static final int MAX_LISTED = 1000;

    /** A place in a file, and what is wrong there. */
    public record Note(Path file, long offset, String problem) {}

    /** One feeder's totals. Times are those that it stated. */
    public static final class Totals {
        public long batches;
        public long receptions;
        public long dropped;
        public long missingBatches;
        public long repeatedBatches;
        public long boots;
        public long firstMillis = Long.MAX_VALUE;
        public long lastMillis = Long.MIN_VALUE;
        /** The one that states the latest time. */
        public @Nullable ReceiverInfo info;

        public boolean placeChanged;
    }

    private final Map<PublicKey, Totals> feeders = new LinkedHashMap<>();
    private final List<Note> faults = new ArrayList<>();
    private final List<Note> tornTails = new ArrayList<>();
    private long faultCount;

    public Map<PublicKey, Totals> feeders() {
        return feeders;
    }

    public List<Note> faults() {
        return faults;
    }

    public long faultCount() {
        return faultCount;
    }

    public List<Note> tornTails() {
        return tornTails;
    }

    /** True if something verified and nothing failed to. */
    public boolean isSound() {
        return faultCount == 0 && !feeders.isEmpty();
    }

    void fault(Path file, long offset, String problem) {
        if (faultCount++ < MAX_LISTED) {
            faults.add(new Note(file, offset, problem));
        }
    }

    void tornTail(Path file, long offset) {
        if (tornTails.size() < MAX_LISTED) {
            tornTails.add(
                    new Note(file, offset, "a torn tail, as a crash or a file that is still being written leaves"));
        }
    }
}
