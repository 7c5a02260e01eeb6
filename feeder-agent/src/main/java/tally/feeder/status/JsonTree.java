package tally.feeder.status;

import java.util.ArrayDeque;
import java.util.Deque;
import org.json.JSONArray;
import org.json.JSONObject;
import org.json.JSONWriter;
import org.jspecify.annotations.Nullable;

/** Takes what would be written as JSON text, and builds the object instead. That spares the metrics writing and parsing it. */
final class JsonTree extends JSONWriter {
    /** The objects and arrays that are open, innermost first. */
    private final Deque<Object> open = new ArrayDeque<>();

    private final JSONArray top = new JSONArray();
    private String pendingKey = "";

    JsonTree() {
        super(null);
        open.push(top);
    }

    JSONObject result() {
        return top.getJSONObject(0);
    }

    @Override
    public JSONWriter object() {
        return begin(new JSONObject());
    }

    @Override
    public JSONWriter array() {
        return begin(new JSONArray());
    }

    @Override
    public JSONWriter endObject() {
        open.pop();
        return this;
    }

    @Override
    public JSONWriter endArray() {
        return endObject();
    }

    @Override
    public JSONWriter key(String key) {
        pendingKey = key;
        return this;
    }

    @Override
    public JSONWriter value(@Nullable Object value) {
        if (open.element() instanceof JSONObject object) {
            object.put(pendingKey, value);
        } else {
            ((JSONArray) open.element()).put(value);
        }
        return this;
    }

    @Override
    public JSONWriter value(boolean value) {
        return value(Boolean.valueOf(value));
    }

    @Override
    public JSONWriter value(long value) {
        return value(Long.valueOf(value));
    }

    @Override
    public JSONWriter value(double value) {
        return value(Double.valueOf(value));
    }

    private JSONWriter begin(Object container) {
        value(container);
        open.push(container);
        return this;
    }
}
