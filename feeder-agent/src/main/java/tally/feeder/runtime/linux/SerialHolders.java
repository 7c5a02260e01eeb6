package tally.feeder.runtime.linux;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tally.feeder.runtime.log.ProblemKind;

/** Finds who else has a serial device open, as far as /proc shows it, and keeps later openers out. */
final class SerialHolders {
    private static final int TIOCEXCL = 0x540C;
    private static final Path PTYS = Path.of("/dev/pts");
    /** These programs read a serial receiver. The kernel cuts a program's name at 15 characters. */
    private static final List<String> DECODERS =
            List.of("readsb", "dump1090", "dump978", "beast-splitter", "modesmixer");

    private static final List<String> CONSOLES = List.of("agetty", "getty", "login");

    private SerialHolders() {}

    /** Throws if another program reads the device. Nothing is opened: that alone would disturb the other. */
    static void requireNone(Path device) throws IOException {
        String self = Long.toString(ProcessHandle.current().pid());
        try (DirectoryStream<Path> processes = Files.newDirectoryStream(Path.of("/proc"))) {
            for (Path process : processes) {
                String id = process.getFileName().toString();
                String name =
                        Character.isDigit(id.charAt(0)) && !id.equals(self) ? nameIfReading(process, device) : null;
                if (name != null && CONSOLES.contains(name)) {
                    throw ProblemKind.SERIAL_CONSOLE.with().exception();
                } else if (name != null) {
                    throw ProblemKind.PORT_IN_USE
                            .with(name + " (process " + id + ")")
                            .exception();
                }
            }
        }
    }

    /**
     * Makes every later open fail, except root's, until the port is closed. A pty is left as it is: there the flag
     * outlives a feeder that is killed, and would keep its successor out for good.
     */
    static void exclude(Path device) throws IOException {
        if (!device.startsWith(PTYS)) {
            setExclusive(device);
        }
    }

    static void setExclusive(Path device) throws IOException {
        Path self = Path.of("/proc/self");
        for (String descriptor : holding(self, descriptors(self), device)) {
            Libc.ioctl(Integer.parseInt(descriptor), TIOCEXCL, new int[1]);
        }
    }

    private static @Nullable String nameIfReading(Path process, Path device) {
        try {
            String name = text(process.resolve("comm")).strip();
            try {
                Map<String, Path> open = descriptors(process);
                boolean suspect = !holding(process, open, device).isEmpty()
                        && !isBridge(process, open, device)
                        && !isLeakedByBridge(process, open, device);
                // A process that has ended meanwhile no longer shows its parent, so it must still hold the device.
                return suspect && !holding(process, open, device).isEmpty() ? name : null;
            } catch (AccessDeniedException anotherUsers) {
                List<String> words = List.of(text(process.resolve("cmdline")).split("\0"));
                return DECODERS.stream().anyMatch(name::startsWith) && namesDevice(words, device) ? name : null;
            }
        } catch (IOException | DirectoryIteratorException ended) {
            return null;
        }
    }

    /** Only root sees another user's descriptors, but a decoder's command line says which device it was given. */
    static boolean namesDevice(List<String> words, Path device) {
        List<String> paths = new ArrayList<>();
        for (String word : words) {
            paths.add(word.substring(word.indexOf('=') + 1));
        }
        boolean serialType = paths.contains("modesbeast") || paths.contains("gnshulc");
        paths.removeIf(path -> !path.startsWith("/dev/"));
        if (paths.isEmpty() && serialType) {
            paths.add("/dev/ttyUSB0"); // readsb's default
        }
        return paths.stream().anyMatch(path -> leadsTo(path, device));
    }

    private static boolean leadsTo(String path, Path device) {
        try {
            return DeviceId.same(Path.of(path), device);
        } catch (InvalidPathException noPath) {
            return false;
        }
    }

    /** A bridge such as socat holds both ends of its pty, and reads only the other. */
    private static boolean isBridge(Path process, Map<String, Path> open, Path device) throws IOException {
        for (Map.Entry<String, Path> each : open.entrySet()) {
            if (device.startsWith(PTYS)
                    && each.getValue().endsWith("ptmx")
                    && text(process.resolve("fdinfo").resolve(each.getKey()))
                            .contains("tty-index:\t" + device.getFileName() + "\n")) {
                return true;
            }
        }
        return false;
    }

    /** socat leaves its pty open in the programs that it starts. A standard stream is no such accident. */
    private static boolean isLeakedByBridge(Path process, Map<String, Path> open, Path device) throws IOException {
        Set<String> held = holding(process, open, device);
        if (!Collections.disjoint(held, Set.of("0", "1", "2"))) {
            return false;
        }
        Optional<ProcessHandle> ancestor = ProcessHandle.of(
                        Long.parseLong(process.getFileName().toString()))
                .flatMap(ProcessHandle::parent);
        if (ancestor.isEmpty()) {
            return false;
        }
        Path parent = process.resolveSibling(Long.toString(ancestor.get().pid()));
        Map<String, Path> parents = Files.isReadable(parent.resolve("fd")) ? descriptors(parent) : Map.of();
        return holding(parent, parents, device).containsAll(held)
                && (isBridge(parent, parents, device) || isLeakedByBridge(parent, parents, device));
    }

    /**
     * Only what lies in a folder named dev is examined, since asking about a file on a dead network share would hang.
     */
    private static Set<String> holding(Path process, Map<String, Path> open, Path device) {
        Set<String> held = new HashSet<>();
        open.forEach((descriptor, target) -> {
            if ((target.equals(device) || target.toString().contains("/dev/"))
                    && DeviceId.same(process.resolve("fd").resolve(descriptor), device)) {
                held.add(descriptor);
            }
        });
        return held;
    }

    private static Map<String, Path> descriptors(Path process) throws IOException {
        Map<String, Path> open = new HashMap<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path link : links) {
                try {
                    open.put(link.getFileName().toString(), Files.readSymbolicLink(link));
                } catch (NoSuchFileException closed) {
                    // The descriptor was closed a moment ago.
                }
            }
        }
        return open;
    }

    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
