package tally.feeder.runtime.linux;

import com.fazecast.jSerialComm.SerialPort;

/** Points the libraries at the native code that ships unpacked, so that nothing is extracted at run time. */
public final class Natives {
    private static final String SERIAL_LIBRARY_PATH = "jSerialComm.library.path";

    private Natives() {}

    /** Call before any library is used. Goes by the JVM's architecture: a 32-bit Pi often runs a 64-bit kernel. */
    public static void locate() {
        String shipped = System.getProperty("tally.natives");
        String triplet =
                switch (System.getProperty("os.arch", "")) {
                    case "aarch64" -> "aarch64-linux-gnu";
                    case "arm" -> "arm-linux-gnueabihf";
                    case "amd64" -> "x86_64-linux-gnu";
                    default -> null;
                };
        if (Boolean.getBoolean("tally.installed")) {
            System.setProperty("jna.nounpack", "true");
        }
        if (shipped != null && triplet != null) {
            System.setProperty("jna.boot.library.path", shipped + "/" + triplet);
            System.setProperty("jna.nounpack", "true");
            System.setProperty("jna.nosys", "true");
            // Without this, JNA starts ldconfig to find out.
            System.setProperty("jna.platform.library.path", "/usr/lib/" + triplet + ":/usr/lib64:/usr/lib");
            System.setProperty(SERIAL_LIBRARY_PATH, shipped + "/" + triplet);
        }
    }

    /**
     * As it loads, jSerialComm deletes below the temporary and the home folder and follows links, which under sudo
     * lets any user delete any file. So it is shown a folder that only the package can write to.
     */
    public static synchronized void loadSerialLibrary() {
        String safe = System.getProperty(SERIAL_LIBRARY_PATH);
        if (safe != null) {
            String temporary = System.setProperty("java.io.tmpdir", safe);
            String home = System.setProperty("user.home", safe);
            SerialPort.getVersion();
            System.setProperty("java.io.tmpdir", temporary);
            System.setProperty("user.home", home);
        }
    }
}
