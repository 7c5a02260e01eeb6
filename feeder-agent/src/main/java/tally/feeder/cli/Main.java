package tally.feeder.cli;

import static tally.feeder.runtime.Millis.NEVER;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.cli.ParseException;
import tally.feeder.cli.demo.Demo;
import tally.feeder.cli.service.Configuration;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.cli.setup.Autodetect;
import tally.feeder.cli.setup.Check;
import tally.feeder.cli.setup.CheckSink;
import tally.feeder.cli.setup.Checklist;
import tally.feeder.cli.setup.Dialogue;
import tally.feeder.cli.setup.Setup;
import tally.feeder.cli.setup.SinkSetup;
import tally.feeder.runtime.Version;
import tally.feeder.runtime.linux.Lifetime;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.linux.Log;
import tally.feeder.runtime.linux.Natives;
import tally.feeder.runtime.log.Format;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sink.SinkSettings;
import tally.feeder.wire.Identity;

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
                    Dialogue owner = new Dialogue(in, out);
                    yield Exit.of(
                            call.has(Flag.SINK)
                                    ? new SinkSetup(host, call.configuration(), owner, Path.of("/"))
                                            .run(call.values(Flag.REMOVE_ACCEPT), call.has(Flag.FORCE))
                                    : new Setup(host, call.configuration(), owner, Path.of("/"))
                                            .run(
                                                    call.values(Flag.REMOVE_RELAY),
                                                    call.has(Flag.REMOVE_PLACE),
                                                    call.has(Flag.FORCE)));
                }
            }
            case STATUS -> StatusCommand.run(call, out);
            case CHECK -> {
                try (LinuxHost host = LinuxHost.withoutLog()) {
                    Checklist list = new Checklist(out);
                    Configuration configuration = call.configuration();
                    if (call.has(Flag.SINK)) {
                        SinkSettings settings = SinkSettings.read(configuration.entries());
                        Identity given = KeyFile.given(configuration.environment());
                        CheckSink.run(host, settings, given, list);
                        CheckSink.sayHowToName(settings, given, out);
                    } else {
                        new Check(
                                        host,
                                        configuration.feederSettings(configuration.entries()),
                                        new Autodetect(host, Path.of("/")),
                                        list)
                                .run(KeyFile.given(configuration.environment()));
                        if (configuration.lacksHeight()) {
                            list.warn("place", ProblemKind.NO_HEIGHT.with());
                        }
                    }
                    yield Exit.of(list.passes());
                }
            }
            case KEY -> KeyCommand.run(call, out, errors);
            case RUN -> RunCommand.run(call);
            case SINK -> SinkCommand.run(call);
            case VERIFY -> new VerifyCommand(call, out, errors).run();
            case DEMO -> Exit.of(Demo.run(demoMillis(call), out));
        };
    }

    private static long demoMillis(Invocation call) throws ParseException {
        if (!call.has(Flag.SECONDS)) {
            return NEVER;
        } else if (!call.value(Flag.SECONDS).matches("[1-9]\\d{0,8}")) {
            throw new ParseException("--seconds takes a whole number above 0");
        }
        return Long.parseLong(call.value(Flag.SECONDS)) * SECOND;
    }
}
