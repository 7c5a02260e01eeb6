package tally.feeder.beast;

/**
 * Decides which of one aircraft's callsigns, or of its squawks, are true. A message with a checked parity is believed.
 * A reply must agree with the last such message, or, if there has been none for a minute, with what was said before.
 */
final class LabelTrack {
    private static final long CHECKED_HOLDS_MILLIS = 60_000;

    private String believed = "";
    private String lastReplied = "";
    private long checkedUntil = Long.MIN_VALUE;

    /** Returns the label if it is believed, and otherwise an empty one. */
    String add(String label, long millis, boolean checked) {
        if (label.isEmpty()) {
            return label;
        }
        if (checked || (millis >= checkedUntil && label.equals(lastReplied))) {
            believed = label;
        }
        checkedUntil = checked ? millis + CHECKED_HOLDS_MILLIS : checkedUntil;
        lastReplied = label;
        return label.equals(believed) ? believed : "";
    }
}
