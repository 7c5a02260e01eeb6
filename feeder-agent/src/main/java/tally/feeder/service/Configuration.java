package tally.feeder.service;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.problem.Advice;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.Entry;
import tally.feeder.settings.Environment;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsFile;
import tally.feeder.system.GeoidGrid;
import tally.feeder.system.TextFiles;

/**
 * Where one command's settings come from: a file, the environment over it, and the flags over both.
 *
 * @param namedFile the file that was asked for by name, which has to exist
 * @param readsUsualFile whether the unit's own file is read if there is one and no other is named
 */
public record Configuration(
        Unit unit, @Nullable String namedFile, boolean readsUsualFile, Environment environment, Entries flags) {
    public String file() {
        return namedFile != null ? namedFile : unit.config();
    }

    public Entries entries() throws BadSetting {
        boolean reads = namedFile != null || (readsUsualFile && !Files.notExists(Path.of(file())));
        return (reads ? inFile() : Entries.NONE).overriddenBy(given());
    }

    /** The variables and the flags. */
    public Entries given() throws BadSetting {
        return environment.entries(unit.settings()).overriddenBy(flags);
    }

    public Entries inFile() throws BadSetting {
        try {
            return SettingsFile.read(file(), TextFiles.read(Path.of(file())), unit.settings());
        } catch (IOException e) {
            throw new BadSetting("cannot read the settings file " + file() + ": " + TextFiles.explain(e)
                    + (e instanceof AccessDeniedException
                            ? Advice.either(
                                    "; use sudo, or --config /dev/null to do without it",
                                    "; let the container's user read it")
                            : ""));
        }
    }

    /** The folder that was given, or else the settings file's. */
    public Path state() throws BadSetting {
        return state(given().has(unit.stateSetting()) ? given() : entries());
    }

    public Path state(Entries entries) throws BadSetting {
        return entries.has(unit.stateSetting()) ? entries.value(unit.stateSetting()) : unit.state();
    }

    public FeederSettings feederSettings(Entries entries) throws BadSetting {
        if (unit.instance() != null && !entries.has(Setting.SOURCE)) {
            throw new BadSetting("source is not set in " + file() + "; a further antenna needs a receiver of its own");
        }
        Entry state = new Entry(Setting.STATE, state(entries).toString(), "the default");
        return FeederSettings.read(
                entries.overriddenBy(Entries.of(List.of(state))),
                file(),
                (lat, lon) -> GeoidGrid.metresAt(GeoidGrid.EGM96, lat, lon));
    }
}
