package tally.feeder.cli.service;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tally.feeder.runtime.linux.LinuxHost;
import tally.feeder.runtime.linux.LocalSocket;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Environment;

class ServiceTest {
    @Test
    void theStatusSocketIsThereFromWhenTheStateIsTakenUntilTheEnd(@TempDir Path state) throws Exception {
        Path socket = state.resolve(LocalSocket.NAME);
        Configuration none = new Configuration(ServiceUnit.SINK, null, false, new Environment(Map.of()), Entries.NONE);
        try (LinuxHost host = LinuxHost.withoutLog();
                Service service = new Service(host, none, Entries.NONE, state)) {
            service.takeState();

            assertTrue(LocalSocket.isServed(socket));
        }
        assertFalse(Files.exists(socket));
    }
}
