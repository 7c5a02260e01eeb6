package tally.feeder.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import tally.feeder.cli.service.KeyFile;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.wire.Identity;

/** The {@code key} command. */
final class KeyCommand {
    private KeyCommand() {}

    static int run(Invocation call, PrintStream out, Consumer<String> errors) throws BadSetting, IOException {
        Identity given = KeyFile.given(call.configuration().environment());
        if (given != null && call.has(Flag.NEW)) {
            throw new BadSetting("the key comes from a variable; make another with head -c 32 /dev/urandom | base64");
        } else if (given != null) {
            out.println(given.publicKey());
            return Exit.OK;
        }
        Path state = call.configuration().state();
        if (call.has(Flag.NEW)) {
            KeyFile.replace(state)
                    .ifPresent(kept -> errors.accept("The old key is kept as " + kept + ". Restart "
                            + Advice.either(call.unit().name(), "the container")
                            + ", and give the new one to whoever had the old."));
        }
        out.println(KeyFile.loadOrCreate(state, errors).publicKey());
        return Exit.OK;
    }
}
