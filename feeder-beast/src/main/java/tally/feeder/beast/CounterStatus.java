package tally.feeder.beast;

/** What a receiver's status frame says of its counter. */
public enum CounterStatus {
    RADARCAPE_12MHZ,
    HULC_12MHZ,
    GPS,
    /** The counter has seconds and nanoseconds as with GPS, but is not tied to GPS. */
    GPS_WITHOUT_FIX;

    public boolean countsAsGps() {
        return this == GPS || this == GPS_WITHOUT_FIX;
    }

    /** Firmware since 2024 sets every bit with a good fix, "emulated" included, so "synchronised" decides. */
    static CounterStatus ofRadarcape(byte switches, byte gpsState) {
        if ((switches & 0x10) == 0) {
            return RADARCAPE_12MHZ;
        }
        boolean stateIsValid = (gpsState & 0x80) != 0;
        return !stateIsValid || (gpsState & 0x10) != 0 ? GPS : GPS_WITHOUT_FIX;
    }

    /** The top three flags say that a GPS is attached, is valid and has a fix. */
    static CounterStatus ofHulc(byte flags) {
        return (flags & 0x80) == 0 ? HULC_12MHZ : (flags & 0xE0) == 0xE0 ? GPS : GPS_WITHOUT_FIX;
    }
}
