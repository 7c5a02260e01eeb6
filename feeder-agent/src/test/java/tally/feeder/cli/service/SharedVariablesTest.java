package tally.feeder.cli.service;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Environment;

class SharedVariablesTest {
    private static Entries read(String variables) throws BadSetting {
        Map<String, String> map = Stream.of(variables.split(" "))
                .map(each -> each.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        Environment environment = new Environment(map);
        Entries own = environment.entries(FeederSetting.ALL);
        return new SharedVariables(environment, own).entries().overriddenBy(own);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "BEASTHOST=\"feeder\" BEASTPORT= | source=feeder:30005", "BEASTHOST=feeder:31005 | source=feeder:31005",
                        "BEASTHOST=fd00::1 | source=[fd00::1]:30005",
                "UAT_RECEIVER_HOST=dump978 | source=off uat=dump978:30978",
                        "LAT=50 LON=8 ALT=34m | alt-msl=34m lat=50 lon=8", "BEASTHOST=a LAT=50 LONG=8 | source=a:30005",
                "BEASTHOST=a ALT=9 | source=a:30005", "LAT=50 LONG=8 ALT=9 TALLY_ALT=56 | alt=56 lat=50 lon=8"
            })
    void whatIsUnambiguousIsTaken(String variables, String settings) throws BadSetting {
        assertEquals(
                settings,
                read(variables).all().stream()
                        .map(entry -> entry.setting().label() + "=" + entry.value())
                        .sorted()
                        .collect(Collectors.joining(" ")));
    }

    @ParameterizedTest
    @CsvSource({
        "BEASTHOST=a BEASTPORT=x, BEASTHOST and BEASTPORT",
        "LAT=50 LON=east ALT=9, LON",
        "LAT=50 LON=8 LONG=9 ALT=9, LONG and LON"
    })
    void anErrorNamesTheOwnersOwnVariable(String variables, String named) {
        assertTrue(assertThrows(BadSetting.class, () -> read(variables).validate())
                .getMessage()
                .startsWith(named));
    }
}
