package tally.feeder.status;

import static tally.feeder.limit.Millis.SECOND;

import java.util.ArrayList;
import java.util.List;
import org.json.JSONObject;
import tally.feeder.problem.Format;

/** Lines for a terminal, each with a label in the margin. What is put on them stays text. */
final class Page {
    private static final int MARGIN = 9;

    private final StringBuilder text = new StringBuilder();

    static String count(JSONObject from, String key) {
        return Format.count(from.getLong(key));
    }

    static String seconds(JSONObject from, String key) {
        return Format.duration(from.getLong(key) * SECOND);
    }

    static List<JSONObject> objects(JSONObject from, String key) {
        List<JSONObject> objects = new ArrayList<>();
        from.getJSONArray(key).forEach(each -> objects.add((JSONObject) each));
        return objects;
    }

    void plain(String content) {
        text.append(Format.printable(content)).append('\n');
    }

    void line(String label, String content) {
        plain(label + " ".repeat(Math.max(1, MARGIN - label.length())) + content);
    }

    /** Adds the object's problem, if it has one. */
    void problem(JSONObject of) {
        if (!of.isNull("problem")) {
            line("", of.getString("problem"));
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
