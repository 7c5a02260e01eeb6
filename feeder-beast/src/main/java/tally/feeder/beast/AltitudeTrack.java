package tally.feeder.beast;

/**
 * Decides which of one aircraft's altitudes are true. A reply has no parity of its own to check, so it may be damaged
 * or a neighbour's.
 */
final class AltitudeTrack {
    private static final int MAX_FEET_PER_SECOND = 150;
    private static final int SLACK_FEET = 300;
    private static final long MAX_REFERENCE_MILLIS = 30_000;

    // A message with a checked parity weighs 2, and a reply 1. Messages that agree need this much weight together.
    private static final int WEIGHT_TO_BEGIN = 2;
    private static final int WEIGHT_TO_OVERRULE = 4;

    private int believedFeet = MessageFields.NO_ALTITUDE;
    private long believedMillis;
    private int doubtedFeet;
    private long doubtedMillis;
    private int doubtedWeight;

    /** Returns whether this altitude is believed. */
    boolean add(int feet, long millis, boolean checked) {
        boolean known =
                believedFeet != MessageFields.NO_ALTITUDE && Math.abs(millis - believedMillis) <= MAX_REFERENCE_MILLIS;
        if (!known || !canReach(believedFeet, believedMillis, feet, millis)) {
            doubtedWeight =
                    (canReach(doubtedFeet, doubtedMillis, feet, millis) ? doubtedWeight : 0) + (checked ? 2 : 1);
            doubtedFeet = feet;
            doubtedMillis = millis;
            if (doubtedWeight < (known ? WEIGHT_TO_OVERRULE : WEIGHT_TO_BEGIN)) {
                return false;
            }
        }
        believedFeet = feet;
        believedMillis = millis;
        doubtedWeight = 0;
        return true;
    }

    private static boolean canReach(int fromFeet, long fromMillis, int feet, long millis) {
        long elapsed = Math.abs(millis - fromMillis);
        return elapsed <= MAX_REFERENCE_MILLIS
                && Math.abs(feet - fromFeet) <= SLACK_FEET + MAX_FEET_PER_SECOND * elapsed / 1000;
    }
}
