package tally.feeder.runtime.loop;

/** A serial port. It wakes the loop when it opens, fails or has gathered a lot, and not for every byte. */
public interface SerialLink extends Link {
    /** A serial speed. The format is always eight data bits, no parity and one stop bit. */
    record Speed(int baud, boolean rtsCts) {
        @Override
        public String toString() {
            return baud + " baud" + (rtsCts ? " with RTS/CTS" : "");
        }
    }

    /** Changes speed without closing, which would reset some devices. Takes effect before any later write. */
    void tune(Speed speed);

    /** Looks for another program that has opened the port since. If there is one, a later read fails. */
    void failIfShared();
}
