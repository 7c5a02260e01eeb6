package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileAccessTest {
    private static final String ACCESS_LIST = "system.posix_acl_access";

    @TempDir
    private Path folder;

    private static byte[] listOf(Path file) {
        byte[] value = new byte[100];
        int length = Libc.lgetxattr(
                        (file + "\0").getBytes(UTF_8), (ACCESS_LIST + "\0").getBytes(UTF_8), value, new NativeLong(100))
                .intValue();
        return Arrays.copyOf(value, Math.max(0, length));
    }

    @Test
    void anAccessListIsKept() throws IOException {
        Path from = Files.createFile(folder.resolve("from"));
        Path to = Files.createFile(folder.resolve("to"));
        // The list names the owner, user 1234, the group, the mask and the others.
        byte[] list = HexFormat.of()
                .parseHex("02000000" + "01000600ffffffff" + "02000400d2040000" + "04000400ffffffff" + "10000400ffffffff"
                        + "20000000ffffffff");
        int result = Libc.lsetxattr(
                (from + "\0").getBytes(UTF_8),
                (ACCESS_LIST + "\0").getBytes(UTF_8),
                list,
                new NativeLong(list.length),
                0);
        assumeTrue(result == 0, "this disk knows access lists");

        FileAccess.copy(from, to);

        assertArrayEquals(list, listOf(to));
    }

    @Test
    void theGroupIsKept() throws IOException {
        assumeTrue(Libc.geteuid() == 0, "only root can give a file to any group");
        Path from = Files.setAttribute(Files.createFile(folder.resolve("from")), "unix:gid", 4321);
        Path to = Files.createFile(folder.resolve("to"));

        FileAccess.copy(from, to);

        assertEquals(4321, Files.getAttribute(to, "unix:gid"));
    }
}
