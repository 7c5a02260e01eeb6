package tally.feeder.runtime.linux;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.attribute.UserPrincipalNotFoundException;
import java.util.List;
import java.util.Set;
import tally.feeder.runtime.log.Problem;
import tally.feeder.runtime.log.ProblemKind;

/**
 * The account that the service runs under. Root can open anything, so this class works out what that account could
 * open.
 */
public final class ServiceUser {
    public static final String NAME = "tally-feeder";
    /** The service is in its own group, and in the unit's SupplementaryGroups. */
    private static final Set<String> GROUPS = Set.of(NAME, "dialout", "plugdev");

    private ServiceUser() {}

    public static boolean owns(Path path) throws IOException {
        return Files.exists(path) && Files.getOwner(path).getName().equals(NAME);
    }

    public static boolean mayUse(Path file, PosixFilePermission byGroup, PosixFilePermission byAnybody)
            throws IOException {
        PosixFileAttributes facts = Files.readAttributes(file, PosixFileAttributes.class);
        return owns(file)
                || (facts.permissions().contains(byGroup) && isIn(facts.group().getName()))
                || facts.permissions().contains(byAnybody);
    }

    /** Lets the service read a file that root has made, if the package is installed. */
    public static void share(Path file) throws IOException {
        if (isRootBesideService()) {
            Files.setAttribute(file, "posix:group", lookup().lookupPrincipalByGroupName(NAME));
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        }
    }

    /** Gives the service a folder that root has made, if the package is installed. */
    public static void give(Path folder) throws IOException {
        if (isRootBesideService()) {
            Files.setAttribute(folder, "posix:group", lookup().lookupPrincipalByGroupName(NAME));
            Files.setOwner(folder, lookup().lookupPrincipalByName(NAME));
        }
    }

    public static boolean isRootBesideService() throws IOException {
        try {
            lookup().lookupPrincipalByName(NAME);
            return Libc.geteuid() == 0;
        } catch (UserPrincipalNotFoundException notInstalled) {
            return false;
        }
    }

    private static UserPrincipalLookupService lookup() {
        return FileSystems.getDefault().getUserPrincipalLookupService();
    }

    /** Returns why this user may not open a device, with a fix that outlasts a replug. */
    public static Problem refusal(Path device, String user) throws IOException {
        PosixFileAttributes facts = Files.readAttributes(device, PosixFileAttributes.class);
        return refusal(
                device.toRealPath(),
                facts.group().getName(),
                facts.permissions().contains(PosixFilePermission.GROUP_WRITE),
                user);
    }

    static Problem refusal(Path device, String group, boolean groupMayWrite, String user) {
        if (group.equals("tty")) {
            // A login gives a port to this group, which may only write to it. A pty has it from the start.
            return device.startsWith("/dev/pts")
                    ? ProblemKind.NO_GROUP_ACCESS.with(group)
                    : ProblemKind.SERIAL_CONSOLE.with();
        }
        return groupMayWrite && !group.equals("root")
                ? ProblemKind.NO_PERMISSION.with(group, user, group)
                : ProblemKind.NO_GROUP_ACCESS.with(group);
    }

    private static boolean isIn(String group) throws IOException {
        return GROUPS.contains(group)
                || TextFiles.read(Path.of("/etc/group"))
                        .lines()
                        .anyMatch(line -> line.startsWith(group + ":")
                                && List.of(line.substring(line.lastIndexOf(':') + 1)
                                                .split(","))
                                        .contains(NAME));
    }
}
