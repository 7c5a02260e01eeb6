package tally.feeder.feed.thinning;

import java.util.function.IntConsumer;

/**
 * A slot for each aircraft, in fixed memory. An address is established once it has been heard in the clear in two
 * rounds, or four times in one, and no newcomer ever displaces an established one.
 *
 * <p>Times are the low 32 bits of the clock, and only their differences are used.
 */
final class AircraftTable {
    static final int NONE = -1;
    /** This is several times as many aircraft as the busiest sites see at once. */
    static final int CAPACITY = 4096;

    private static final int WAYS = 8;
    private static final int EXPIRY_MILLIS = 120_000;
    private static final int ESTABLISHED = 4;

    private final int[] addresses = new int[CAPACITY];
    private final int[] heardAt = new int[CAPACITY];
    /** For each slot: 0 if it is free, and otherwise the number of messages in its first round, up to ESTABLISHED. */
    private final byte[] evidence = new byte[CAPACITY];

    private final IntConsumer admitted;

    /** {@code admitted} is told each slot that is given to another aircraft. */
    AircraftTable(IntConsumer admitted) {
        this.admitted = admitted;
    }

    static int since(int then, int now) {
        return (now - then) & Integer.MAX_VALUE;
    }

    int find(int address, int now) {
        int first = firstWay(address);
        for (int slot = first; slot < first + WAYS; slot++) {
            if (addresses[slot] == address && !isFree(slot, now)) {
                return slot;
            }
        }
        return NONE;
    }

    /** Notes an address that was heard in the clear, and returns its slot. Each round must have a time of its own. */
    int hear(int address, int now) {
        int slot = find(address, now);
        if (slot == NONE) {
            return admit(address, now);
        }
        evidence[slot] = (byte) (heardAt[slot] != now ? ESTABLISHED : Math.min(ESTABLISHED, evidence[slot] + 1));
        heardAt[slot] = now;
        return slot;
    }

    boolean isEstablished(int slot) {
        return slot != NONE && evidence[slot] == ESTABLISHED;
    }

    private boolean isFree(int slot, int now) {
        return evidence[slot] == 0 || since(heardAt[slot], now) > EXPIRY_MILLIS;
    }

    private int admit(int address, int now) {
        int first = firstWay(address);
        int victim = NONE;
        long weakest = Long.MAX_VALUE;
        for (int slot = first; slot < first + WAYS; slot++) {
            boolean free = isFree(slot, now);
            // The weakest newcomer gives way. Each of its messages counts as much as half a second of being more
            // recent.
            long strength = free ? Long.MIN_VALUE : 500L * evidence[slot] - since(heardAt[slot], now);
            if (strength < weakest && (free || !isEstablished(slot))) {
                weakest = strength;
                victim = slot;
            }
        }
        if (victim != NONE) {
            addresses[victim] = address;
            heardAt[victim] = now;
            evidence[victim] = 1;
            admitted.accept(victim);
        }
        return victim;
    }

    /** Addresses are handed out in blocks, so they are scattered first. */
    private static int firstWay(int address) {
        return ((address * 0x9E3779B1) >>> 20) % (CAPACITY / WAYS) * WAYS;
    }
}
