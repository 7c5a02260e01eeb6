package tally.feeder.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import tally.feeder.service.KeyFile;
import tally.feeder.settings.BadSetting;

/** The {@code key} command. */
final class Key {
    private Key() {}

    static int run(Invocation call, PrintStream out, Consumer<String> errors) throws BadSetting, IOException {
        Path state = call.configuration().state();
        if (call.has(Flag.NEW)) {
            KeyFile.replace(state)
                    .ifPresent(kept -> errors.accept("The old key is kept as " + kept + ". Restart "
                            + call.unit().name() + ", and give the new one to whoever had the old."));
        }
        out.println(KeyFile.loadOrCreate(state).publicKey());
        return Exit.OK;
    }
}
