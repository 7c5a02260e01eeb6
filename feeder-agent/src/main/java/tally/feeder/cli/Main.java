package tally.feeder.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.cli.ParseException;
import tally.feeder.daemon.Version;
import tally.feeder.host.Lifetime;
import tally.feeder.host.LinuxHost;
import tally.feeder.problem.Format;
import tally.feeder.service.Configuration;
import tally.feeder.service.KeyFile;
import tally.feeder.settings.BadSetting;
import tally.feeder.settings.SinkSettings;
import tally.feeder.setup.Autodetect;
import tally.feeder.setup.Check;
import tally.feeder.setup.CheckSink;
import tally.feeder.setup.Checklist;
import tally.feeder.setup.Dialogue;
import tally.feeder.setup.Setup;
import tally.feeder.system.Log;
import tally.feeder.system.Natives;

/** Picks the command, and turns what goes wrong into one line and an exit code. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Lifetime.endOnAnyBug();
        Natives.locate();
        Lifetime.exit(run(arguments, System.in, System.out, Log::fatal));
    }

    static int run(String[] arguments, InputStream in, PrintStream out, Consumer<String> errors) {
        try {
            return dispatch(List.of(arguments), in, out, errors);
        } catch (ParseException | InvalidPathException e) {
            errors.accept(Format.printable(e.getMessage() + "; see tally-feeder --help"));
            return Exit.USAGE;
        } catch (BadSetting e) {
            errors.accept(Format.printable(String.valueOf(e.getMessage())));
            return Exit.SETTINGS;
        } catch (IOException e) {
            errors.accept(Format.printable(String.valueOf(e.getMessage())));
            return Exit.FAILED;
        }
    }

    private static int dispatch(List<String> words, InputStream in, PrintStream out, Consumer<String> errors)
            throws ParseException, BadSetting, IOException {
        if (words.isEmpty()) {
            out.print(Help.overview());
            return Exit.USAGE;
        }
        String first = words.get(0);
        if (first.equals("--version")) {
            out.println(Version.SOFTWARE);
            return Exit.OK;
        }
        boolean help = first.equals("help") || words.contains("--help") || words.contains("-h");
        for (Command command : Command.values()) {
            if (help && words.contains(command.label())) {
                out.print(Help.of(command));
                return Exit.OK;
            } else if (command.label().equals(first)) {
                return execute(
                        command,
                        new Invocation(command, words.subList(1, words.size()).toArray(new String[0])),
                        in,
                        out,
                        errors);
            }
        }
        if (!help) {
            throw new ParseException("there is no command " + first);
        }
        out.print(Help.overview());
        return Exit.OK;
    }

    private static int execute(
            Command command, Invocation call, InputStream in, PrintStream out, Consumer<String> errors)
            throws ParseException, BadSetting, IOException {
        return switch (command) {
            case SETUP -> {
                try (LinuxHost host = LinuxHost.withoutLog()) {
                    yield Exit.of(new Setup(host, call.configuration(), new Dialogue(in, out), Path.of("/"))
                            .run(call.values(Flag.REMOVE_RELAY), call.has(Flag.FORCE)));
                }
            }
            case STATUS -> Status.run(call, out);
            case CHECK -> {
                try (LinuxHost host = LinuxHost.withoutLog()) {
                    Checklist list = new Checklist(out);
                    Configuration configuration = call.configuration();
                    if (call.has(Flag.SINK)) {
                        CheckSink.run(
                                host,
                                SinkSettings.read(configuration.entries()),
                                KeyFile.given(configuration.environment()),
                                list);
                    } else {
                        new Check(
                                        host,
                                        configuration.feederSettings(configuration.entries()),
                                        new Autodetect(host, Path.of("/")),
                                        list)
                                .run(KeyFile.given(configuration.environment()));
                    }
                    yield Exit.of(list.passes());
                }
            }
            case KEY -> Key.run(call, out, errors);
            case RUN -> Run.run(call);
            case SINK -> RunSink.run(call);
            case VERIFY -> Verify.run(call, out, errors);
            case DEMO -> Demo.run(call, out);
        };
    }
}
