package tally.feeder.status;

import java.math.BigDecimal;
import org.json.JSONObject;
import org.json.JSONWriter;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Format;
import tally.feeder.wire.ClockClass;
import tally.feeder.wire.Place;
import tally.feeder.wire.ReceiverInfo;

/** A place in JSON, and from there in words. */
public final class PlaceFormat {
    private PlaceFormat() {}

    public static String describe(@Nullable Place place) {
        Json holder = json -> write(place, json.object().key("place")).endObject();
        return describe(holder.tree().optJSONObject("place"));
    }

    static JSONWriter write(@Nullable Place place, JSONWriter json) {
        if (place == null) {
            return json.value(null);
        }
        json.object().key("lat").value(BigDecimal.valueOf(place.latE7(), 7));
        json.key("lon").value(BigDecimal.valueOf(place.lonE7(), 7));
        return json.key("alt")
                .value(place.altMetres())
                .key("precision")
                .value(place.precisionMetres())
                .endObject();
    }

    static String describe(@Nullable JSONObject place) {
        if (place == null) {
            return "no place";
        }
        long precision = place.getLong("precision");
        return degrees(place, "lat") + ", " + degrees(place, "lon") + ", " + place.getLong("alt")
                + " m above the ellipsoid, " + (precision == 0 ? "exact" : "rounded to " + precision + " m");
    }

    /** The place, clock and software of a receiver info, each null if there is none. */
    static void write(@Nullable ReceiverInfo info, JSONWriter json) {
        write(info == null ? null : info.place(), json.key("place"));
        json.key("clock").value(info == null ? null : ClockClass.labelOf(info.clock()));
        json.key("software").value(info == null ? null : Format.printable(info.software()));
    }

    static String describeInfo(JSONObject feeder) {
        return describe(feeder.optJSONObject("place"))
                + (feeder.isNull("clock")
                        ? ""
                        : "; clock " + feeder.getString("clock") + "; " + feeder.getString("software"));
    }

    private static String degrees(JSONObject place, String key) {
        return place.getBigDecimal(key).stripTrailingZeros().toPlainString();
    }
}
