package tally.feeder.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.runtime.Version;
import tally.feeder.runtime.settings.Setting;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sink.SinkSetting;

/** Writes the manual page, bash completion and the two settings templates into a folder. Only the build runs it. */
public final class ManPage {
    private ManPage() {}

    /** The arguments are the manual page's template and the folder. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[1]);
        String page = Files.readString(Path.of(arguments[0]))
                .replace("@SOFTWARE@", Version.SOFTWARE)
                .replace("@COMMANDS@\n", commands())
                .replace("@SETTINGS@\n", settings(FeederSetting.ALL))
                .replace("@SINK_SETTINGS@\n", settings(SinkSetting.ALL));
        Files.writeString(folder.resolve("tally-feeder.1"), page);
        Files.writeString(folder.resolve("tally-feeder.bash"), completion());
        Files.writeString(folder.resolve("tally-feeder.conf"), SettingsFile.template(FeederSetting.ALL));
        Files.writeString(folder.resolve("tally-feeder-sink.conf"), SettingsFile.template(SinkSetting.ALL));
    }

    private static String commands() {
        StringBuilder page = new StringBuilder();
        for (Command command : Command.values()) {
            page.append(item(command.usage(), command.summary())).append(".RS\n");
            for (Flag flag : allFlags(command)) {
                if (flag.setting() == null || command == Command.STATUS || command == Command.KEY) {
                    page.append(item(flag.usage(), flag.help()));
                }
            }
            page.append(".RE\n");
        }
        return page.toString();
    }

    private static String settings(List<Setting<?>> settings) {
        StringBuilder page = new StringBuilder();
        for (Setting<?> setting : settings) {
            page.append(item(Flag.of(setting).usage(), setting.help()));
        }
        return page.toString();
    }

    private static String item(String head, String body) {
        return (".TP\n.B " + head + "\n" + body + "\n").replace("-", "\\-");
    }

    private static String completion() {
        StringBuilder cases = new StringBuilder();
        StringJoiner commands = new StringJoiner(" ");
        for (Command command : Command.values()) {
            commands.add(command.label());
            String flags = allFlags(command).stream()
                    .map(flag -> "--" + flag.name())
                    .distinct()
                    .collect(Collectors.joining(" "));
            cases.append("        ")
                    .append(command.label())
                    .append(") words='")
                    .append(flags)
                    .append(" --help' ;;\n");
        }
        return """
                # bash completion for tally-feeder
                _tally_feeder() {
                    local words='@COMMANDS@ --help --version'
                    ((COMP_CWORD > 1)) && case ${COMP_WORDS[1]} in
                @CASES@    esac
                    mapfile -t COMPREPLY < <(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}")
                }
                complete -o default -F _tally_feeder tally-feeder
                """.replace("@COMMANDS@", commands.toString()).replace("@CASES@", cases);
    }

    private static List<Flag> allFlags(Command command) {
        return Stream.concat(command.flags().stream(), command.sinkFlags().stream())
                .distinct()
                .toList();
    }
}
