package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Copies who may use a file to the file that is about to replace it. Java itself knows no POSIX access lists. */
public final class FileAccess {
    private static final byte[] ACCESS_LIST = "system.posix_acl_access\0".getBytes(US_ASCII);

    /** This holds 500 entries, which is more than ext4 stores. */
    private static final int MAX_LIST_BYTES = 4096;

    // The kernel stores a list as a version and then its entries, in the order of these tags and then of their ids.
    private static final int VERSION = 2;
    private static final int OWNER = 0x01;
    private static final int OWNING_GROUP = 0x04;
    private static final int NAMED_GROUP = 0x08;
    private static final int MASK = 0x10;
    private static final int OTHERS = 0x20;
    private static final int NO_ID = -1;

    private record Grant(int tag, int permissions, int id) {}

    private FileAccess() {}

    /**
     * Copies the group, the mode and the access list. It touches only what differs, so it works on a disk such as
     * exFAT, where all files are alike. Throws if somebody would lose access.
     */
    public static void copy(Path from, Path to) throws IOException {
        int mode = number(from, "mode") & 0b111_111_111;
        int group = number(from, "gid");
        List<Grant> grants = readList(from);
        if (group != number(to, "gid") && !setGroup(to, group)) {
            // Only a member can give a file to a group, but its owner can admit any group in the access list.
            grants = admit(group, grants, mode);
        }
        if (!grants.isEmpty() || !readList(to).isEmpty()) {
            writeList(to, grants.isEmpty() ? ofMode(mode) : grants);
        } else if (mode != (number(to, "mode") & 0b111_111_111)) {
            Files.setAttribute(to, "unix:mode", mode);
        }
    }

    private static int number(Path file, String attribute) throws IOException {
        return (Integer) Files.getAttribute(file, "unix:" + attribute, LinkOption.NOFOLLOW_LINKS);
    }

    private static boolean setGroup(Path file, int group) {
        try {
            Files.setAttribute(file, "unix:gid", group, LinkOption.NOFOLLOW_LINKS);
            return true;
        } catch (IOException notAMember) {
            return false;
        }
    }

    private static List<Grant> ofMode(int mode) {
        return List.of(
                new Grant(OWNER, mode >> 6, NO_ID),
                new Grant(OWNING_GROUP, mode >> 3 & 7, NO_ID),
                new Grant(OTHERS, mode & 7, NO_ID));
    }

    /** Moves what the owning group may do to a named group. The new owning group gets no more than everybody else. */
    private static List<Grant> admit(int group, List<Grant> list, int mode) {
        List<Grant> grants = new ArrayList<>();
        for (Grant grant : list.isEmpty() ? ofMode(mode) : list) {
            if (grant.tag() == OWNING_GROUP) {
                grants.add(new Grant(OWNING_GROUP, mode & 7, NO_ID));
                grants.add(new Grant(NAMED_GROUP, grant.permissions(), group));
            } else if (grant.tag() != MASK && !(grant.tag() == NAMED_GROUP && grant.id() == group)) {
                grants.add(grant);
            }
        }
        grants.add(new Grant(MASK, mode >> 3 & 7, NO_ID));
        grants.sort(Comparator.comparingInt(Grant::tag).thenComparing(Grant::id, Integer::compareUnsigned));
        return grants;
    }

    /** Returns an empty list if the file has none, or its disk knows no such lists. */
    private static List<Grant> readList(Path file) {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_LIST_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        int length = Libc.lgetxattr(name(file), ACCESS_LIST, bytes.array(), new NativeLong(MAX_LIST_BYTES))
                .intValue();
        List<Grant> grants = new ArrayList<>();
        for (bytes.position(Integer.BYTES); bytes.position() < length; ) {
            grants.add(new Grant(bytes.getShort(), bytes.getShort(), bytes.getInt()));
        }
        return grants;
    }

    private static void writeList(Path file, List<Grant> grants) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES + Long.BYTES * grants.size())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(VERSION);
        grants.forEach(grant -> bytes.putShort((short) grant.tag())
                .putShort((short) grant.permissions())
                .putInt(grant.id()));
        if (Libc.lsetxattr(name(file), ACCESS_LIST, bytes.array(), new NativeLong(bytes.capacity()), 0) != 0) {
            throw new IOException("its group or access list cannot be kept (error " + Native.getLastError() + ")");
        }
    }

    private static byte[] name(Path file) {
        return (file + "\0").getBytes(UTF_8);
    }
}
