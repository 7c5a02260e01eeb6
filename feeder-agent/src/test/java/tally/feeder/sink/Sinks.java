package tally.feeder.sink;

import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsFile;
import tally.feeder.settings.SinkSettings;

/** A sink's settings, from the text of its file. */
public final class Sinks {
    private Sinks() {}

    public static SinkSettings settings(String text) {
        try {
            return SinkSettings.read(SettingsFile.read("test", text, Setting.ofSink()));
        } catch (BadSetting e) {
            throw new IllegalArgumentException(e);
        }
    }
}
