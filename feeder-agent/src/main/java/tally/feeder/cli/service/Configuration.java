package tally.feeder.cli.service;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.linux.GeoidGrid;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Environment;
import tally.feeder.runtime.settings.SettingsFile;

/**
 * Where one command's settings come from: a file, the environment over it, and the flags over both.
 *
 * @param namedFile the file that was asked for by name, which has to exist
 * @param readsUsualFile whether the unit's own file is read if there is one and no other is named
 */
public record Configuration(
        ServiceUnit unit, @Nullable String namedFile, boolean readsUsualFile, Environment environment, Entries flags) {
    public String file() {
        return namedFile != null ? namedFile : unit.config();
    }

    public Entries entries() throws BadSetting {
        boolean reads = namedFile != null || (readsUsualFile && !Files.notExists(Path.of(file())));
        return (reads ? inFile() : Entries.NONE).overriddenBy(given());
    }

    /** Returns the settings that the variables and the flags give. */
    public Entries given() throws BadSetting {
        Entries own = own();
        return readsSharedVariables()
                ? new SharedVariables(environment, own).entries().overriddenBy(own)
                : own;
    }

    /** Returns whether a container's coordinates are ignored for want of a height. */
    public boolean lacksHeight() throws BadSetting {
        return readsSharedVariables() && new SharedVariables(environment, own()).lacksHeight();
    }

    private Entries own() throws BadSetting {
        return environment.entries(unit.settings()).overriddenBy(flags);
    }

    private boolean readsSharedVariables() {
        return Advice.isInContainer() && !unit.isSink();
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

    /** Returns the state folder that was given, or else the one that the settings file names. */
    public Path state() throws BadSetting {
        return state(given().has(unit.stateSetting()) ? given() : entries());
    }

    public Path state(Entries entries) throws BadSetting {
        return entries.has(unit.stateSetting()) ? entries.value(unit.stateSetting()) : unit.state();
    }

    public FeederSettings feederSettings(Entries entries) throws BadSetting {
        if (unit.instance() != null && !entries.has(FeederSetting.SOURCE)) {
            throw new BadSetting("source is not set in " + file() + "; a further antenna needs a receiver of its own");
        }
        Entry state = new Entry(FeederSetting.STATE, state(entries).toString(), "the default");
        return FeederSettings.read(entries.overriddenBy(Entries.of(List.of(state))), file(), GeoidGrid.INSTALLED);
    }
}
