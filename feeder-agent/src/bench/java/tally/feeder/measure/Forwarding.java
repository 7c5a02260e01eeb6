package tally.feeder.measure;

import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.sim.Traffic;

/** The whole feeder process beside socat over TLS and readsb as a forwarder, on one stream in one window. */
public final class Forwarding {
    private Forwarding() {}

    /** Exits 1 if a reception was lost. */
    public static void main(String[] arguments) throws IOException, ParseException {
        Options options = new Options().addOption(null, "serial", false, "").addOption(null, "metrics", false, "");
        Stream.of("budget", "rate", "relays", "stream", "warm", "window")
                .forEach(name -> options.addOption(null, name, true, ""));
        CommandLine flags = new DefaultParser().parse(options, arguments);
        Traffic.Form form =
                Traffic.Form.valueOf(flags.getOptionValue("stream", "beast").toUpperCase(Locale.ROOT));
        long lost;
        try (Rig rig = new Rig(form)) {
            for (int i = Integer.parseInt(flags.getOptionValue("relays", "1")); i > 0; i--) {
                rig.addRelay();
            }
            String address = rig.addTap(flags.hasOption("serial")).address;
            Map<String, Child> measured = new LinkedHashMap<>();
            boolean uat = form == Traffic.Form.UAT;
            measured.put(
                    "feeder",
                    rig.startFeeder(
                            "--source",
                            uat ? "off" : address,
                            "--uat",
                            uat ? address : "off",
                            "--ceiling",
                            "2000000",
                            "--metrics",
                            flags.hasOption("metrics")
                                    ? rig.folder.resolve("a.prom").toString()
                                    : "off",
                            "--budget",
                            flags.getOptionValue("budget", "off")));
            addPeers(rig, measured, form);
            rig.runUntil(() -> rig.taps.stream().allMatch(tap -> tap.readers() > 0), 20 * SECOND);
            // A pty cannot tell when it has been opened.
            rig.runFor(flags.hasOption("serial") ? 700 : 0);
            rig.perSecond = Integer.parseInt(flags.getOptionValue("rate", "2000"));
            long warm = Long.parseLong(flags.getOptionValue("warm", "120")) * SECOND;
            if (warm > 0) {
                rig.runFor(warm);
                rig.forgetLatencies();
                for (Child child : measured.values()) {
                    child.mark();
                }
            }
            rig.runFor(Long.parseLong(flags.getOptionValue("window", "60")) * SECOND);
            System.out.println(Child.heading());
            for (Map.Entry<String, Child> each : measured.entrySet()) {
                System.out.println(each.getValue().row(each.getKey()));
            }
            lost = rig.drainAndCountLost() - (form == Traffic.Form.NOISE ? rig.taps.get(0).receptions : 0);
            System.out.println(lost + " lost; 99th percentile of latency " + rig.latencyPercentile99() + " ms");
        }
        System.exit(lost == 0 ? 0 : 1);
    }

    /** socat is also the far end of both, so readsb joins in only beside it. */
    private static void addPeers(Rig rig, Map<String, Child> measured, Traffic.Form form) throws IOException {
        if (!isInstalled("socat") || !isInstalled("openssl")) {
            return;
        }
        String pem = rig.folder.resolve("tls.pem").toString();
        rig.start(List.of(
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "ed25519",
                        "-nodes",
                        "-subj",
                        "/CN=127.0.0.1",
                        "-keyout",
                        pem,
                        "-out",
                        pem))
                .exitValue();
        String tls = drain(rig, "OPENSSL-LISTEN:", ",verify=0,cert=" + pem);
        measured.put(
                "socat",
                rig.start(List.of(
                        "socat",
                        "-u",
                        "TCP:" + rig.addTap(false).address,
                        "OPENSSL:" + tls + ",verify=0,retry=20,interval=0.1")));
        String readsb = System.getenv().getOrDefault("READSB", isInstalled("readsb") ? "readsb" : "");
        if (!readsb.isEmpty() && form == Traffic.Form.BEAST) {
            String command = readsb
                    + " --net --net-only --quiet --net-bind-address 127.0.0.1 --net-ro-size 1280 --net-ro-interval 0.2"
                    + " --net-connector " + rig.addTap(false).address.replace(':', ',') + ",beast_in"
                    + " --net-connector " + drain(rig, "TCP-LISTEN:", "").replace(':', ',') + ",beast_out";
            measured.put("readsb", rig.start(List.of(command.split(" "))));
        }
    }

    private static String drain(Rig rig, String kind, String options) throws IOException {
        String address = Loopback.unused();
        rig.start(List.of("socat", "-u", kind + address.split(":")[1] + ",bind=127.0.0.1" + options, "/dev/null"));
        return address;
    }

    private static boolean isInstalled(String program) {
        return Stream.of(System.getenv("PATH").split(":"))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
}
