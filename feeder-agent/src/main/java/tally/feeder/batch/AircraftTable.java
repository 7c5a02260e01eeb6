package tally.feeder.batch;

import java.util.Arrays;
import tally.feeder.beast.MessageKind;

/**
 * When each kind of message last left for each aircraft, in fixed memory. An address is established once it has been
 * heard in the clear in two different rounds, and no newcomer ever displaces an established one.
 *
 * <p>Times are the low 32 bits of the clock, and only their differences are used.
 */
final class AircraftTable {
    static final int NONE = -1;
    /** Several times what the busiest sites see at once. */
    static final int CAPACITY = 4096;

    private static final int WAYS = 8;
    private static final int KINDS = MessageKind.OTHER.ordinal();
    private static final int EXPIRY_MILLIS = 120_000;
    private static final int ESTABLISHED = 1000;

    private final int[] addresses = new int[CAPACITY];
    private final int[] heardAt = new int[CAPACITY];
    /** 0 for a free slot, then the messages of its first round, then ESTABLISHED. */
    private final short[] evidence = new short[CAPACITY];

    private final int[] sentAt = new int[CAPACITY * KINDS];
    private final int[] pairedAt = new int[CAPACITY];
    private final int[] positionHeardAt = new int[CAPACITY];

    static int since(int then, int now) {
        return (now - then) & Integer.MAX_VALUE;
    }

    int find(int address) {
        int first = firstWay(address);
        for (int slot = first; slot < first + WAYS; slot++) {
            if (addresses[slot] == address && evidence[slot] > 0) {
                return slot;
            }
        }
        return NONE;
    }

    /** Notes an address that was heard in the clear. Every round has a time of its own. */
    int hear(int address, int now) {
        int slot = find(address);
        if (slot == NONE) {
            return admit(address, now);
        }
        boolean again = heardAt[slot] != now || isEstablished(slot);
        evidence[slot] = (short) (again ? ESTABLISHED : Math.min(ESTABLISHED - 1, evidence[slot] + 1));
        heardAt[slot] = now;
        return slot;
    }

    boolean isEstablished(int slot) {
        return slot != NONE && evidence[slot] == ESTABLISHED;
    }

    int sinceSent(int slot, MessageKind kind, int now) {
        return since(sentAt[slot * KINDS + kind.ordinal()], now);
    }

    void sent(int slot, MessageKind kind, int at) {
        sentAt[slot * KINDS + kind.ordinal()] = at;
    }

    /** Since an even and an odd position last left close together. */
    int sincePaired(int slot, int now) {
        return since(pairedAt[slot], now);
    }

    void paired(int slot, int at) {
        pairedAt[slot] = at;
    }

    void positionHeard(int slot, int now) {
        positionHeardAt[slot] = now;
    }

    boolean sendsPositions(int slot, int now) {
        return since(positionHeardAt[slot], now) < EXPIRY_MILLIS / 4;
    }

    private int admit(int address, int now) {
        int first = firstWay(address);
        int victim = NONE;
        long weakest = Long.MAX_VALUE;
        for (int slot = first; slot < first + WAYS; slot++) {
            int age = since(heardAt[slot], now);
            boolean free = evidence[slot] == 0 || age > EXPIRY_MILLIS;
            // Each message of a newcomer is worth half a second of staying.
            long strength = free ? Long.MIN_VALUE : 500L * evidence[slot] - age;
            if (strength < weakest && (free || !isEstablished(slot))) {
                weakest = strength;
                victim = slot;
            }
        }
        if (victim != NONE) {
            addresses[victim] = address;
            heardAt[victim] = now;
            evidence[victim] = 1;
            // As if all had last left a while ago, so that a new aircraft is soon known.
            Arrays.fill(sentAt, victim * KINDS, (victim + 1) * KINDS, now - EXPIRY_MILLIS / 2);
            pairedAt[victim] = now - 2 * EXPIRY_MILLIS;
            positionHeardAt[victim] = now - EXPIRY_MILLIS;
        }
        return victim;
    }

    /** Addresses are handed out in blocks, so they are scattered first. */
    private static int firstWay(int address) {
        return ((address * 0x9E3779B1) >>> 20) % (CAPACITY / WAYS) * WAYS;
    }
}
