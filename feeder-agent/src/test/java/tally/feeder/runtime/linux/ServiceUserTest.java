package tally.feeder.runtime.linux;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.runtime.log.ProblemKind;

class ServiceUserTest {
    @ParameterizedTest
    @CsvSource({
        "/dev/ttyAMA0, tty, true, SERIAL_CONSOLE",
        "/dev/pts/3, tty, true, NO_GROUP_ACCESS",
        "/dev/ttyUSB0, beast, true, NO_PERMISSION",
        "/dev/ttyUSB0, beast, false, NO_GROUP_ACCESS",
        "/dev/ttyUSB0, root, true, NO_GROUP_ACCESS"
    })
    void joiningAGroupIsAdvisedOnlyWhereItHelps(Path device, String group, boolean groupMayWrite, ProblemKind advice) {
        assertEquals(
                advice, ServiceUser.refusal(device, group, groupMayWrite, "pi").kind());
    }
}
