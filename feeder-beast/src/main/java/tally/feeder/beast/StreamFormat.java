package tally.feeder.beast;

/** The form in which a reception arrived. */
public enum StreamFormat {
    BEAST("BEAST"),
    /** Text with a 12 MHz counter, or with none. */
    AVR("AVR"),
    /** A maker's own text form, whose counter does not tick at any rate that the network knows. */
    VENDOR_AVR("AVR"),
    UAT("UAT");

    private final String label;

    StreamFormat(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
