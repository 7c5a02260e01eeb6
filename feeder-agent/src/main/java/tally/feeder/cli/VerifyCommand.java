package tally.feeder.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;
import tally.feeder.archive.query.DecoderStream;
import tally.feeder.archive.query.Excerpt;
import tally.feeder.archive.query.Export;
import tally.feeder.archive.query.FlightList;
import tally.feeder.archive.query.FlightMap;
import tally.feeder.archive.query.FlightTable;
import tally.feeder.archive.query.Flights;
import tally.feeder.archive.query.ReceptionTable;
import tally.feeder.archive.query.Selection;
import tally.feeder.archive.query.Verifier;
import tally.feeder.archive.query.VerifyReport;
import tally.feeder.archive.query.VerifyText;
import tally.feeder.archive.query.Vicinity;
import tally.feeder.runtime.linux.GeoidGrid;
import tally.feeder.runtime.linux.Log;
import tally.feeder.runtime.linux.TextFiles;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.report.RecordJson;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.sink.SinkSettings;

/** The {@code verify} command. */
final class VerifyCommand {
    /** With these, standard output carries data, and the report goes to standard error. */
    private static final List<Flag> STREAMS = List.of(Flag.BEAST, Flag.UAT_LINES, Flag.CSV, Flag.REPLAY, Flag.KML);

    private static final Path STANDARD_OUTPUT = Path.of("/proc/self/fd/1");

    private final Invocation call;
    private final List<Path> paths;
    private final Selection selection;
    private final @Nullable Vicinity vicinity;
    private final OutputStream out;
    private final Consumer<String> errors;
    private final boolean showsProgress;
    private int shownPercent = -1;

    /** Turns the failures that a PrintStream keeps to itself into exceptions. */
    private static final class CheckedStream extends FilterOutputStream {
        private final PrintStream stream;

        CheckedStream(PrintStream stream) {
            super(stream);
            this.stream = stream;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            stream.write(bytes, offset, length);
            if (stream.checkError()) {
                throw new IOException("cannot write to standard output, so the export is not whole");
            }
        }
    }

    VerifyCommand(Invocation call, PrintStream out, Consumer<String> errors) throws ParseException, BadSetting {
        this.call = call;
        this.out = new BufferedOutputStream(new CheckedStream(out), 1 << 16);
        this.errors = errors;
        SinkSettings sink = call.has(Flag.OF_SINK) || call.has(Flag.OF_SINK_CONFIG)
                ? SinkSettings.read(call.configuration().entries())
                : null;
        List<Flag> outputs = Stream.concat(STREAMS.stream(), Stream.of(Flag.JSON, Flag.EXTRACT))
                .filter(call::has)
                .toList();
        if (outputs.size() > 1) {
            throw new ParseException("give only one of --json, --csv, --kml, --replay, --beast, --uat and --extract");
        } else if (asksForFlights() && !List.of(Flag.CSV, Flag.KML).containsAll(outputs)) {
            throw new ParseException("--flights and --near give a list, or with --csv a table, or with --kml a map");
        }
        paths = call.operands().isEmpty()
                ? List.of(archiveOf(sink))
                : call.operands().stream().map(Path::of).toList();
        selection = SelectionFlags.read(call, sink == null ? Map.of() : sink.listed());
        vicinity = SelectionFlags.vicinity(call);
        showsProgress = Log.isTerminal();
    }

    private static Path archiveOf(@Nullable SinkSettings sink) throws ParseException, BadSetting {
        if (sink == null) {
            throw new ParseException("verify needs an archive's folder or files, or --sink");
        } else if (sink.archive() == null) {
            throw new BadSetting("the sink keeps no archive; give it one with sudo tally-feeder setup --sink");
        }
        return sink.archive();
    }

    int run() throws IOException {
        try {
            boolean verified = call.has(Flag.EXTRACT) ? extract() : answer();
            out.flush();
            return Exit.of(verified);
        } catch (IOException e) {
            if (!call.has(Flag.EXTRACT)
                    && !(e instanceof Flights.TooMany)
                    && Files.isSymbolicLink(STANDARD_OUTPUT)
                    && Files.readSymbolicLink(STANDARD_OUTPUT).toString().startsWith("pipe:")) {
                // The reader of the pipe has had enough, as head does, and that needs no message.
                return Exit.FAILED;
            }
            throw e;
        }
    }

    private boolean asksForFlights() {
        return call.has(Flag.FLIGHTS) || call.has(Flag.NEAR);
    }

    private boolean answer() throws IOException {
        boolean streams = STREAMS.stream().anyMatch(call::has);
        FlightList list = asksForFlights() && !streams ? new FlightList(out, vicinity) : null;
        VerifyReport report;
        try {
            report = new Verifier(paths, selection, this::show)
                    .run(list != null ? new Flights(selection, vicinity, list) : export());
        } finally {
            clearProgress();
        }
        out.flush();
        if (list != null) {
            list.conclude(report);
        } else if (streams) {
            VerifyText.of(report, GeoidGrid.INSTALLED).lines().forEach(errors);
        } else {
            out.write(
                    (call.has(Flag.JSON) ? RecordJson.write(report) + "\n" : VerifyText.of(report, GeoidGrid.INSTALLED))
                            .getBytes(UTF_8));
        }
        return report.verified();
    }

    private Export export() throws IOException {
        if (call.has(Flag.KML)) {
            return new Flights(selection, vicinity, new FlightMap(out));
        } else if (call.has(Flag.CSV)) {
            return asksForFlights()
                    ? new Flights(selection, vicinity, new FlightTable(out))
                    : ReceptionTable.of(out, selection);
        } else if (call.has(Flag.REPLAY)) {
            return DecoderStream.replay(out, selection);
        }
        return call.has(Flag.BEAST) || call.has(Flag.UAT_LINES)
                ? new DecoderStream(out, selection, call.has(Flag.UAT_LINES))
                : Export.NONE;
    }

    private boolean extract() throws IOException {
        Excerpt excerpt = new Excerpt(paths, selection, Path.of(call.value(Flag.EXTRACT)), this::show);
        VerifyReport report;
        try {
            report = excerpt.write();
        } catch (IOException e) {
            throw ProblemKind.CANNOT_WRITE
                    .with(call.value(Flag.EXTRACT), TextFiles.explain(e))
                    .exception();
        } finally {
            clearProgress();
        }
        out.write(VerifyText.of(report, GeoidGrid.INSTALLED).getBytes(UTF_8));
        out.flush();
        if (!excerpt.isWritten()) {
            errors.accept("Nothing in the archive matches the selection, so no excerpt was written.");
        }
        return report.verified() && excerpt.isWritten();
    }

    /** The cursor returns to the start of the line, so that output to the same terminal writes over the progress. */
    private void show(int percent) {
        if (showsProgress && percent != shownPercent) {
            shownPercent = percent;
            System.err.print("verifying: " + percent + "%\r");
        }
    }

    private void clearProgress() {
        System.err.print(showsProgress ? "                \r" : "");
    }
}
