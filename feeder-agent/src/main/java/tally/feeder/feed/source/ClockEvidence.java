package tally.feeder.feed.source;

import tally.feeder.wire.ClockClass;

/** The reasons for which a clock is declared. */
enum ClockEvidence {
    DECODER(ClockClass.DUMP1090, "it is a decoder's port, and nothing says otherwise"),
    SERIAL_BEAST(ClockClass.BEAST, "it sends BEAST on a serial port"),
    RADARCAPE_STATUS(ClockClass.RADARCAPE_12MHZ, "its status frames say that it counts at 12 MHz"),
    GPS_STATUS(ClockClass.RADARCAPE_GPS, "its status frames say that it has GPS time"),
    GPS_RATE(ClockClass.RADARCAPE_GPS, "its counter advances as GPS time does"),
    /** The owner has set the clock, so the setting gives its class. */
    SETTING(ClockClass.UNKNOWN, "the clock setting says so, and the stream no longer contradicts it"),
    UNTIMED(ClockClass.UNKNOWN, "receptions carry no time"),
    TWO_CLOCKS(ClockClass.UNKNOWN, "the stream holds two clocks"),
    NO_FIX(ClockClass.UNKNOWN, "its status frames say that it has no GPS fix"),
    NOT_GPS(ClockClass.UNKNOWN, "its counter cannot be GPS time"),
    NOT_12MHZ(ClockClass.UNKNOWN, "its counter advances as GPS time, and not at the 12 MHz that was stated"),
    OTHER_RATE(ClockClass.UNKNOWN, "its counter advances neither at 12 MHz nor as GPS time"),
    OTHER_FORMAT(ClockClass.UNKNOWN, "the network knows no clock for this kind of stream");

    private final ClockClass clock;
    private final String reason;

    ClockEvidence(ClockClass clock, String reason) {
        this.clock = clock;
        this.reason = reason;
    }

    ClockClass clock() {
        return clock;
    }

    String reason() {
        return reason;
    }
}
