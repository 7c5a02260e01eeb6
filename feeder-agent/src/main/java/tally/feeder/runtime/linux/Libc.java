package tally.feeder.runtime.linux;

import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The few system calls that the JDK does not make. Each returns -1 on failure, as in C. */
public final class Libc {
    static {
        Native.register(Libc.class, Platform.C_LIBRARY_NAME);
    }

    private Libc() {}

    static native int socket(int domain, int type, int protocol);

    static native NativeLong sendto(
            int socket, byte[] message, NativeLong length, int flags, byte[] address, int addressLength);

    public static native int getsockname(int socket, byte[] address, int[] length);

    public static native int getpeername(int socket, byte[] address, int[] length);

    public static native int getsockopt(int socket, int level, int name, int[] value, int[] length);

    public static native int sigwait(byte[] set, int[] signal);

    static native int geteuid();

    public static native Pointer mmap(
            @Nullable Pointer at, NativeLong length, int protection, int flags, int descriptor, NativeLong offset);

    public static native int munmap(Pointer at, NativeLong length);

    static native int open(byte[] path, int flags);

    static native int flock(int descriptor, int operation);

    static native NativeLong lgetxattr(byte[] path, byte[] name, byte[] value, NativeLong size);

    static native int lsetxattr(byte[] path, byte[] name, byte[] value, NativeLong size, int flags);

    static native int close(int descriptor);

    static native int isatty(int descriptor);

    public static native int ioctl(int descriptor, int request, int[] value);
}
