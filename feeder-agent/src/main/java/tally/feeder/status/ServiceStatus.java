package tally.feeder.status;

import org.json.JSONException;
import org.json.JSONObject;

/** The answer to {@code status}. The components of each kind are its JSON, to which fields may only be added. */
public sealed interface ServiceStatus permits FeederStatus, SinkStatus, ServiceStatus.NoReport {
    /** The names are part of the JSON. */
    enum State {
        FEEDING,
        DEGRADED,
        NOT_RUNNING,
        UNKNOWN
    }

    /** All that can be said when nothing answers. */
    record NoReport(State state, String summary) implements ServiceStatus {}

    State state();

    /** One line, for a person, systemd's status and the journal. */
    String summary();

    default boolean isFeeding() {
        return state() == State.FEEDING;
    }

    /** Throws a {@link JSONException} if the text is no status. */
    static ServiceStatus parse(String text) {
        JSONObject json = new JSONObject(text);
        if (!json.has("summary")) {
            return new NoReport(State.DEGRADED, "degraded: it runs but gave no report (it said something else)");
        } else if (json.has("feeders")) {
            return RecordJson.read(SinkStatus.class, json);
        }
        return json.has("sources") ? RecordJson.read(FeederStatus.class, json) : RecordJson.read(NoReport.class, json);
    }
}
