package tally.feeder.beast;

/** What a reception tells of its aircraft. Reading it allocates nothing. */
public enum MessageKind {
    EMERGENCY,
    COLLISION_ADVISORY,
    EVEN_POSITION,
    ODD_POSITION,
    UAT_POSITION,
    UAT_POSITION_AND_CALLSIGN,
    UAT_POSITION_AND_SQUAWK,
    VELOCITY,
    CALLSIGN,
    SQUAWK,
    STATUS,
    ALTITUDE,
    /**
     * An all-call reply with a plain parity, from which a decoder learns the address. A reply that answers a radar is
     * OTHER.
     */
    ALL_CALL,
    OTHER,
    MODE_AC,
    UPLINK;

    /** The register of a resolution advisory, in a reply's first data byte. */
    private static final int ADVISORY_REGISTER = 0x30;

    static final int CALLSIGN_REGISTER = 0x20;

    public boolean isUrgent() {
        return this == EMERGENCY || this == COLLISION_ADVISORY;
    }

    /** Returns whether the message holds half a position, in compact position reporting. */
    public boolean isCpr() {
        return this == EVEN_POSITION || this == ODD_POSITION;
    }

    public boolean isUatPosition() {
        return this == UAT_POSITION || this == UAT_POSITION_AND_CALLSIGN || this == UAT_POSITION_AND_SQUAWK;
    }

    /** Returns 13 bits that change when the squawk does. The message must carry a squawk. */
    public static int squawkBits(Reception heard) {
        if (heard.isUat()) {
            return ((heard.at(17) << 8 | heard.at(18)) % 1600 * 5 + (heard.at(19) << 8 | heard.at(20)) / 40) & 0x1FFF;
        }
        int at = AircraftAddress.isInTheClear(heard) ? 5 : 2;
        return (heard.at(at) & 0x1F) << 8 | heard.at(at + 1);
    }

    public static MessageKind of(Reception heard) {
        return switch (heard.format()) {
            case Reception.MODE_AC -> MODE_AC;
            case Reception.UAT_UPLINK -> UPLINK;
            case Reception.UAT_DOWNLINK -> ofUat(heard);
            default -> ofModeS(heard);
        };
    }

    private static MessageKind ofModeS(Reception heard) {
        int format = heard.downlinkFormat();
        if (format >= 16 != (heard.format() == Reception.MODE_S_LONG)) {
            return OTHER;
        }
        return switch (format) {
            case 17, 18 -> hasSquitterLayout(heard) ? ofSquitter(heard) : OTHER;
            case 11 -> AircraftAddress.parityOverlay(heard) == 0 ? ALL_CALL : OTHER;
            case 0, 4 -> ALTITUDE;
            case 5 -> ofSquawk(heard);
            case 16 -> isAdvisory(heard) ? COLLISION_ADVISORY : ALTITUDE;
            case 20 -> ofCommB(heard, ALTITUDE);
            case 21 -> ofCommB(heard, ofSquawk(heard));
            default -> OTHER;
        };
    }

    /** In downlink format 18, the control fields 3, 4 and 7 have layouts of their own. */
    static boolean hasSquitterLayout(Reception heard) {
        return heard.downlinkFormat() == 17
                || (heard.downlinkFormat() == 18 && (0b1001_1000 >> (heard.at(0) & 7) & 1) == 0);
    }

    private static MessageKind ofSquitter(Reception heard) {
        int subtype = heard.at(4) & 7;
        return switch (heard.at(4) >> 3) {
            case 1, 2, 3, 4 -> CALLSIGN;
            case 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 20, 21, 22 ->
                (heard.at(6) & 4) == 0 ? EVEN_POSITION : ODD_POSITION;
            case 19 -> VELOCITY;
            case 28 ->
                subtype == 2 && hasContent(heard)
                        ? COLLISION_ADVISORY
                        : subtype != 1 ? OTHER : heard.at(5) >> 5 != 0 ? EMERGENCY : SQUAWK;
            case 29, 31 -> STATUS;
            default -> OTHER;
        };
    }

    private static MessageKind ofCommB(Reception heard, MessageKind otherwise) {
        if (isAdvisory(heard)) {
            return COLLISION_ADVISORY;
        }
        return heard.at(4) == CALLSIGN_REGISTER && otherwise != EMERGENCY ? CALLSIGN : otherwise;
    }

    /** The three codes are 7500, 7600 and 7700, as their bits lie in a reply. */
    private static MessageKind ofSquawk(Reception heard) {
        int code = squawkBits(heard);
        return code == 0xAA2 || code == 0xA8A || code == 0xAAA ? EMERGENCY : SQUAWK;
    }

    /** The advisory's last seven bits are always 0, which tells it from other data that begin alike. */
    private static boolean isAdvisory(Reception heard) {
        return heard.at(4) == ADVISORY_REGISTER && (heard.at(5) & 1) == 0 && heard.at(6) >> 2 == 0 && hasContent(heard);
    }

    /** Radars also read the advisory register of aircraft that have no advisory, and it is then empty. */
    private static boolean hasContent(Reception heard) {
        return (heard.at(5) | heard.at(6) | heard.at(7) | heard.at(8) | heard.at(9) | heard.at(10)) != 0;
    }

    private static MessageKind ofUat(Reception heard) {
        if (!UatFields.hasModeStatus(heard)) {
            return UatFields.hasPosition(heard) ? UAT_POSITION : OTHER;
        } else if (heard.at(23) >> 5 != 0) {
            return EMERGENCY;
        } else if ((heard.at(26) & uatAdvisoryBit(heard)) != 0) {
            return COLLISION_ADVISORY;
        }
        return UatFields.statesCallsign(heard) ? UAT_POSITION_AND_CALLSIGN : UAT_POSITION_AND_SQUAWK;
    }

    /** The bit has moved with UAT version 2, in which its old place only says that TCAS works. */
    private static int uatAdvisoryBit(Reception heard) {
        int version = heard.at(23) >> 2 & 7;
        return version >= 2 ? 0x10 : 0x20;
    }
}
