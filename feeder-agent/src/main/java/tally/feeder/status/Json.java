package tally.feeder.status;

import org.json.JSONObject;
import org.json.JSONWriter;

/** A report that can be written as JSON. */
public interface Json {
    void writeTo(JSONWriter json);

    default String text() {
        StringBuilder text = new StringBuilder();
        writeTo(new JSONWriter(text));
        return text.toString();
    }

    default JSONObject tree() {
        JsonTree tree = new JsonTree();
        writeTo(tree);
        return tree.result();
    }
}
