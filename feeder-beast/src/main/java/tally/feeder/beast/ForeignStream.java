package tally.feeder.beast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What answers on the ports that people mistake for a receiver's, told by its first bytes. */
public enum ForeignStream {
    SBS("SBS (BaseStation) text", "MSG,", "STA,", "AIR,", "SEL,", "CLK,", "ID,"),
    JSON("JSON", "{\"", "{ \"", "[{\"", "{\n"),
    HTTP("HTTP", "HTTP/"),
    RTL_TCP("rtl_tcp radio samples", "RTL0");

    static final int MAX_OPENING_BYTES = 5;

    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> openings;

    ForeignStream(String description, String... openings) {
        this.description = description;
        this.openings = List.of(openings);
    }

    public String description() {
        return description;
    }

    static @Nullable ForeignStream opening(String start) {
        for (ForeignStream each : values()) {
            if (each.openings.contains(start)) {
                return each;
            }
        }
        return null;
    }
}
