package tally.feeder.sink;

import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.SettingsFile;

/** A sink's settings, from the text of its file. */
public final class Sinks {
    private Sinks() {}

    public static SinkSettings settings(String text) {
        try {
            return SinkSettings.read(SettingsFile.read("test", text, SinkSetting.ALL));
        } catch (BadSetting e) {
            throw new IllegalArgumentException(e);
        }
    }
}
