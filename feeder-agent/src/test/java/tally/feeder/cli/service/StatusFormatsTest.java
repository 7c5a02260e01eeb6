package tally.feeder.cli.service;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tally.feeder.runtime.report.Metrics;
import tally.feeder.runtime.report.RecordJson;
import tally.feeder.runtime.report.ServiceStatus;

/** Scripts and dashboards read these, so a change to one of the files beside this test is a change for owners. */
class StatusFormatsTest {
    private static String read(String name) throws IOException {
        return Files.readString(Path.of("src/test/resources/status", name));
    }

    @ParameterizedTest
    @ValueSource(strings = {"feeder", "sink"})
    void aStatusReadsBackAndGivesItsJsonTextAndMetrics(String kind) throws IOException {
        ServiceStatus status = StatusClient.parse(read(kind + ".json"));

        assertEquals(read(kind + ".json"), RecordJson.write(status) + "\n");
        assertEquals(read(kind + ".txt"), status.text((lat, lon) -> 48));
        assertEquals(read(kind + ".prom"), new Metrics(kind.equals("sink"), null).of(status, 1000));
    }

    @Test
    void aServiceOfAnEarlierOrLaterReleaseIsUnderstood() throws IOException {
        String json = read("feeder.json").replace("\"line_dropped\":0", "\"later_field\":[1]");

        assertEquals(read("feeder.txt"), StatusClient.parse(json).text((lat, lon) -> 48));
    }
}
