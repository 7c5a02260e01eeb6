package tally.feeder.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import tally.feeder.service.Configuration;
import tally.feeder.service.Unit;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.Entries;
import tally.feeder.settings.Entry;
import tally.feeder.settings.Environment;
import tally.feeder.settings.Setting;
import tally.feeder.settings.SettingsFile;

/** One command's flags. */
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

    List<String> values(Flag flag) {
        return has(flag) ? List.of(line.getOptionValues(flag.name())) : List.of();
    }

    List<String> operands() {
        return line.getArgList();
    }

    Unit unit() {
        return unit;
    }

    Configuration configuration() throws BadSetting {
        return new Configuration(
                unit,
                line.getOptionValue(Flag.CONFIG.name()),
                command != Command.SINK,
                new Environment(System.getenv()),
                flagged());
    }

    Entries flagged() throws BadSetting {
        List<Entry> entries = new ArrayList<>();
        for (Flag flag : command.flags()) {
            Setting<?> setting = flag.setting();
            if (setting != null && has(flag)) {
                for (String value : line.getOptionValues(flag.name())) {
                    entries.add(new Entry(
                            setting == Setting.STATE ? unit.stateSetting() : setting,
                            SettingsFile.plainSpaces(value),
                            "the command line"));
                }
            }
        }
        return Entries.of(entries);
    }
}
