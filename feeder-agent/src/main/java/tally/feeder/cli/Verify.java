package tally.feeder.cli;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.cli.ParseException;
import tally.feeder.problem.ProblemKind;
import tally.feeder.status.RecordJson;
import tally.feeder.status.VerifyText;
import tally.feeder.system.Log;
import tally.feeder.system.TextFiles;
import tally.feeder.verify.DecoderStream;
import tally.feeder.verify.Excerpt;
import tally.feeder.verify.Output;
import tally.feeder.verify.Selection;
import tally.feeder.verify.Table;
import tally.feeder.verify.Verifier;
import tally.feeder.verify.VerifyReport;

/** The {@code verify} command. */
final class Verify {
    private static final List<Flag> STREAMS = List.of(Flag.BEAST, Flag.UAT_LINES, Flag.CSV, Flag.REPLAY);

    private static final Path STANDARD_OUTPUT = Path.of("/proc/self/fd/1");

    private final boolean showsProgress = Log.isTerminal();
    private int shownPercent = -1;

    /** A PrintStream keeps its failures to itself. */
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

    private Verify() {}

    static int run(Invocation call, PrintStream out, Consumer<String> errors) throws ParseException, IOException {
        if (call.operands().isEmpty()) {
            throw new ParseException("verify needs an archive's folder or files");
        } else if (Stream.concat(STREAMS.stream(), Stream.of(Flag.JSON, Flag.EXTRACT))
                        .filter(call::has)
                        .count()
                > 1) {
            throw new ParseException("give only one of --json, --csv, --replay, --beast, --uat and --extract");
        }
        Selection selection = SelectionFlags.read(call);
        boolean streams = STREAMS.stream().anyMatch(call::has);
        VerifyReport report;
        try {
            report = new Verify().verify(call, selection, new BufferedOutputStream(new CheckedStream(out), 1 << 16));
        } catch (IOException e) {
            if (call.has(Flag.EXTRACT)) {
                throw ProblemKind.CANNOT_WRITE
                        .with(call.value(Flag.EXTRACT), TextFiles.explain(e))
                        .exception();
            } else if (Files.isSymbolicLink(STANDARD_OUTPUT)
                    && Files.readSymbolicLink(STANDARD_OUTPUT).toString().startsWith("pipe:")) {
                // Its reader has had enough, as head does.
                return Exit.FAILED;
            }
            throw e;
        }
        if (streams) {
            VerifyText.of(report).lines().forEach(errors);
        } else {
            out.print(call.has(Flag.JSON) ? RecordJson.write(report) + "\n" : VerifyText.of(report));
        }
        return Exit.of(report.verified());
    }

    private VerifyReport verify(Invocation call, Selection selection, OutputStream out) throws IOException {
        try {
            Verifier verifier =
                    new Verifier(call.operands().stream().map(Path::of).toList(), selection, this::show);
            VerifyReport report = verifier.run(outputOf(call, selection, out));
            out.flush();
            return report;
        } finally {
            System.err.print(showsProgress ? "\r                \r" : "");
        }
    }

    private static Output outputOf(Invocation call, Selection selection, OutputStream out) throws IOException {
        if (call.has(Flag.CSV)) {
            return Table.of(out, selection);
        } else if (call.has(Flag.REPLAY)) {
            return DecoderStream.replay(out);
        } else if (call.has(Flag.EXTRACT)) {
            return new Excerpt(Path.of(call.value(Flag.EXTRACT)));
        }
        return call.has(Flag.BEAST) || call.has(Flag.UAT_LINES)
                ? new DecoderStream(out, call.has(Flag.UAT_LINES))
                : Output.NONE;
    }

    private void show(int percent) {
        if (showsProgress && percent != shownPercent) {
            shownPercent = percent;
            System.err.print("\rverifying: " + percent + "%");
        }
    }
}
