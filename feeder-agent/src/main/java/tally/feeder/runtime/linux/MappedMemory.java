package tally.feeder.runtime.linux;

import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/** Memory straight from the kernel. Unlike the heap's and malloc's, it is sure to go back when it is freed. */
final class MappedMemory {
    private static final int READ_AND_WRITE = 0x3;
    private static final int PRIVATE_AND_ANONYMOUS = 0x22;

    private MappedMemory() {}

    static ByteBuffer allocate(int bytes) {
        Pointer memory =
                Libc.mmap(null, new NativeLong(bytes), READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, new NativeLong(0));
        // A failure is -1, in 32 or 64 bits, and no page begins at an odd address.
        if ((Pointer.nativeValue(memory) & 1) != 0) {
            throw new OutOfMemoryError("the kernel has no memory for the backlog");
        }
        return memory.getByteBuffer(0, bytes);
    }

    static void free(ByteBuffer memory) {
        Libc.munmap(Native.getDirectBufferPointer(memory), new NativeLong(memory.capacity()));
    }
}
