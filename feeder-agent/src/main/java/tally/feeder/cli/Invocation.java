package tally.feeder.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import tally.feeder.host.GeoidGrid;
import tally.feeder.host.TextFiles;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.Entry;
import tally.feeder.settings.FeederSettings;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsFile;

/** One command's flags, and the settings that they make together with the file. */
final class Invocation {

    private final Command command;
    private final CommandLine line;
    private final Unit unit;

    Invocation(Command command, String[] arguments) throws ParseException {
        this.command = command;
        Options options = new Options();
        for (Flag flag : command.flags()) {
            Option option = new Option(null, flag.name(), flag.valueName() != null, flag.help());
            if (flag.setting() == Setting.ACCEPT) {
                // Several keys may follow one flag, so a name stands in one word with its key.
                option.setArgs(Option.UNLIMITED_VALUES);
            }
            options.addOption(option);
        }
        line = DefaultParser.builder().setAllowPartialMatching(false).get().parse(options, arguments);
        if (has(Flag.SINK)
                && command.flags().stream()
                        .anyMatch(flag -> flag.setting() != null && flag.setting() != Setting.STATE && has(flag))) {
            throw new ParseException(
                    "with --sink the settings come from its file; only --config and --state can be given");
        }
        if (has(Flag.SINK) && has(Flag.INSTANCE)) {
            throw new ParseException("give --sink or --instance, not both");
        }
        unit = has(Flag.INSTANCE)
                ? Unit.ofInstance(value(Flag.INSTANCE))
                : command == Command.SINK || has(Flag.SINK) ? Unit.SINK : Unit.FEEDER;
        if (command != Command.VERIFY && !line.getArgList().isEmpty()) {
            throw new ParseException(
                    "unexpected word: " + line.getArgList().get(0) + " (a value with a space needs quotes)");
        }
    }

    boolean has(Flag flag) {
        return line.hasOption(flag.name());
    }

    String value(Flag flag) {
        return line.getOptionValue(flag.name());
    }

    List<String> operands() {
        return line.getArgList();
    }

    Unit unit() {
        return unit;
    }

    String config() {
        return line.getOptionValue(Flag.CONFIG.name(), unit().config());
    }

    /** The flag's folder, or else the settings file's. */
    Path state() throws BadSetting {
        return state(flagged().has(stateSetting()) ? flagged() : entries());
    }

    Path state(Entries entries) throws BadSetting {
        return entries.has(stateSetting()) ? entries.get(stateSetting()).path() : unit.state();
    }

    private Setting stateSetting() {
        return unit().isSink() ? Setting.SINK_STATE : Setting.STATE;
    }

    Entries flagged() throws BadSetting {
        List<Entry> entries = new ArrayList<>();
        for (Flag flag : command.flags()) {
            Setting setting = flag.setting();
            if (setting != null && has(flag)) {
                for (String value : line.getOptionValues(flag.name())) {
                    entries.add(new Entry(
                            setting == Setting.STATE ? stateSetting() : setting,
                            SettingsFile.plainSpaces(value),
                            "the command line"));
                }
            }
        }
        return Entries.of(entries);
    }

    /** The file with the flags over it. Only a file that was asked for by name has to exist. */
    Entries entries() throws BadSetting {
        boolean named = has(Flag.CONFIG);
        boolean skip = !named && (command == Command.SINK || Files.notExists(Path.of(config())));
        return (skip ? Entries.NONE : filed()).overriddenBy(flagged());
    }

    Entries filed() throws BadSetting {
        try {
            List<Setting> known = unit().isSink() ? Setting.ofSink() : Setting.ofFeeder();
            return SettingsFile.read(config(), TextFiles.read(Path.of(config())), known);
        } catch (IOException e) {
            throw new BadSetting("cannot read the settings file " + config() + ": " + TextFiles.explain(e)
                    + (e instanceof AccessDeniedException ? "; use sudo, or --config /dev/null to do without it" : ""));
        }
    }

    FeederSettings interpret(Entries entries) throws BadSetting {
        if (unit.instance() != null && !entries.has(Setting.SOURCE)) {
            throw new BadSetting(
                    "source is not set in " + config() + "; a further antenna needs a receiver of its own");
        }
        Entry state = new Entry(Setting.STATE, state(entries).toString(), "the default");
        return FeederSettings.read(
                entries.overriddenBy(Entries.of(List.of(state))),
                config(),
                (lat, lon) -> GeoidGrid.metresAt(GeoidGrid.EGM96, lat, lon));
    }
}
