package tally.feeder.beast;

/** What a Radarcape's status frame says of its counter. */
public enum RadarcapeTime {
    TWELVE_MHZ,
    GPS,
    /** Seconds and nanoseconds as with GPS, but made up from a free-running counter. */
    EMULATED_GPS;

    static RadarcapeTime of(byte switches, byte gpsState) {
        if ((switches & 0x10) == 0) {
            return TWELVE_MHZ;
        }
        return (gpsState & 0xA0) == 0xA0 ? EMULATED_GPS : GPS;
    }
}
