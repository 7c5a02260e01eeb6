package tally.feeder.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import tally.feeder.cli.service.Configuration;
import tally.feeder.cli.service.ServiceUnit;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Environment;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sink.SinkSetting;

/** One command's flags. */
final class Invocation {

    private final Command command;
    private final List<Flag> flags;
    private final CommandLine line;
    private final ServiceUnit unit;

    Invocation(Command command, String[] arguments) throws ParseException {
        this.command = command;
        boolean hasOwnSinkFlags =
                !command.sinkFlags().isEmpty() && List.of(arguments).contains("--sink");
        flags = hasOwnSinkFlags ? command.sinkFlags() : command.flags();
        Options options = new Options();
        for (Flag flag : flags) {
            Option option = new Option(null, flag.name(), flag.valueName() != null, flag.help());
            if (flag.setting() == SinkSetting.ACCEPT) {
                // Several keys may follow one flag, so a key and its name have to stand in one argument.
                option.setArgs(Option.UNLIMITED_VALUES);
            }
            options.addOption(option);
        }
        line = DefaultParser.builder().setAllowPartialMatching(false).get().parse(options, arguments);
        if (has(Flag.SINK) && !hasOwnSinkFlags && hasFeederSetting()) {
            throw new ParseException(
                    "with --sink the settings come from its file; only --config and --state can be given");
        }
        if (has(Flag.SINK) && has(Flag.INSTANCE)) {
            throw new ParseException("give --sink or --instance, not both");
        }
        unit = has(Flag.INSTANCE)
                ? ServiceUnit.ofInstance(value(Flag.INSTANCE))
                : command == Command.SINK || command == Command.VERIFY || has(Flag.SINK)
                        ? ServiceUnit.SINK
                        : ServiceUnit.FEEDER;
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

    ServiceUnit unit() {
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
        for (Flag flag : flags) {
            Setting<?> setting = flag.setting();
            if (setting != null && has(flag)) {
                for (String value : line.getOptionValues(flag.name())) {
                    entries.add(new Entry(
                            setting == FeederSetting.STATE ? unit.stateSetting() : setting,
                            SettingsFile.plainSpaces(value),
                            "the command line"));
                }
            }
        }
        return Entries.of(entries);
    }

    private boolean hasFeederSetting() {
        return flags.stream()
                .anyMatch(flag -> flag.setting() != null && flag.setting() != FeederSetting.STATE && has(flag));
    }
}
