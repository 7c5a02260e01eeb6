package tally.feeder.feed.thinning;

import org.jspecify.annotations.Nullable;

/** What a decoder knows of each aircraft's fields from what was sent, and so what a further message is worth. */
final class ShownFields {
    static final int WORTHLESS = -1;

    private static final DisplayedField[] FIELDS = DisplayedField.values();
    private static final int FORGOTTEN_MILLIS = 60_000;
    // readsb allows 45 s for any reply and 15 s for a new squawk. These limits leave room for the longest gathering of
    // a batch.
    private static final int MAX_ADDRESS_AGE_MILLIS = 40_000;
    private static final int MAX_ADDRESS_AGE_FOR_NEW_SQUAWK_MILLIS = 10_000;

    // These arrays have an entry for each aircraft and field.
    private final int[] sentAt = new int[AircraftTable.CAPACITY * FIELDS.length];
    private final byte[] messages = new byte[AircraftTable.CAPACITY * FIELDS.length];
    /** For each aircraft, the bits of the squawk that was heard last. */
    private final short[] squawks = new short[AircraftTable.CAPACITY];

    void reset(int slot, int now) {
        for (DisplayedField field : FIELDS) {
            sentAt[index(slot, field)] = now - field.firstAgeMillis();
            messages[index(slot, field)] = 0;
        }
    }

    /** A squawk that has changed is due at once, and has to be confirmed like a first one. */
    void heardSquawk(int slot, int bits, int now) {
        int at = index(slot, DisplayedField.SQUAWK);
        if (bits != squawks[slot] && messages[at] > 0) {
            messages[at] = 0;
            sentAt[at] = now - FORGOTTEN_MILLIS;
        }
        squawks[slot] = (short) bits;
    }

    /** {@code reply} says that the message's address is mixed with its parity. */
    int worth(int slot, DisplayedField field, boolean reply, int now) {
        return reply && !takesReply(slot, field, now) ? WORTHLESS : field.worth(age(slot, field, now));
    }

    void sent(int slot, @Nullable DisplayedField field, boolean reply, int now) {
        if (!reply) {
            note(slot, DisplayedField.ADDRESS, now);
        }
        if (field != null && field != DisplayedField.ADDRESS && (!reply || takesReply(slot, field, now))) {
            note(slot, field, now);
        }
    }

    private void note(int slot, DisplayedField field, int now) {
        int at = index(slot, field);
        boolean forgotten = messages[at] >= field.messagesNeeded()
                && field == DisplayedField.ALTITUDE
                && age(slot, field, now) > FORGOTTEN_MILLIS;
        messages[at] = (byte) (forgotten ? 1 : Math.min(field.messagesNeeded(), messages[at] + 1));
        // Until the decoder has had enough, the field stays as overdue as it was.
        sentAt[at] = messages[at] == field.messagesNeeded()
                ? now
                : now - Math.max(field.dueMillis(), Math.min(FORGOTTEN_MILLIS, age(slot, field, now)));
    }

    private boolean takesReply(int slot, DisplayedField field, int now) {
        boolean newSquawk = field == DisplayedField.SQUAWK && messages[index(slot, field)] == 0;
        return messages[index(slot, DisplayedField.ADDRESS)] > 0
                && age(slot, DisplayedField.ADDRESS, now)
                        <= (newSquawk ? MAX_ADDRESS_AGE_FOR_NEW_SQUAWK_MILLIS : MAX_ADDRESS_AGE_MILLIS);
    }

    private int age(int slot, DisplayedField field, int now) {
        return AircraftTable.since(sentAt[index(slot, field)], now);
    }

    private static int index(int slot, DisplayedField field) {
        return slot * FIELDS.length + field.ordinal();
    }
}
