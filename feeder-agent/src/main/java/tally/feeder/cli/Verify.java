package tally.feeder.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;
import tally.feeder.beast.BeastEncoder;
import tally.feeder.status.RecordJson;
import tally.feeder.status.VerifyText;
import tally.feeder.system.Log;
import tally.feeder.verify.Verifier;
import tally.feeder.verify.VerifyReport;
import tally.feeder.wire.DecoderFormat;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.VerifiedBatch;

/** The {@code verify} command. */
final class Verify {
    private final PrintStream out;
    private final ByteBuffer bytes = ByteBuffer.allocate(DecoderFormat.MAX_BATCH_BYTES);
    private final boolean showsProgress = Log.isTerminal();
    private @Nullable PublicKey exportedKey;
    private int shownPercent = -1;

    private Verify(PrintStream out) {
        this.out = out;
    }

    static int run(Invocation call, PrintStream out, Consumer<String> errors) throws ParseException, IOException {
        if (call.operands().isEmpty()) {
            throw new ParseException("verify needs an archive's folder or files");
        } else if (Stream.of(Flag.JSON, Flag.BEAST, Flag.UAT_LINES)
                        .filter(call::has)
                        .count()
                > 1) {
            throw new ParseException("give only one of --json, --beast and --uat");
        }
        Verify verify = new Verify(out);
        boolean uat = call.has(Flag.UAT_LINES);
        boolean exporting = uat || call.has(Flag.BEAST);
        VerifyReport findings;
        try {
            findings = new Verifier(call.operands().stream().map(Path::of).toList(), verify::show)
                    .run(exporting ? archived -> verify.export(archived.batch(), uat) : archived -> {});
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } finally {
            System.err.print(verify.showsProgress ? "\r                \r" : "");
        }
        String report = call.has(Flag.JSON) ? RecordJson.write(findings) + "\n" : VerifyText.of(findings);
        if (exporting) {
            report.lines().forEach(errors);
        } else {
            out.print(report);
        }
        return Exit.of(findings.verified());
    }

    /** One feeder gives plain BEAST. A receiver-id frame marks each change to another. */
    private void export(VerifiedBatch batch, boolean uat) {
        bytes.clear();
        batch.forEach(heard -> {
            if (DecoderFormat.belongs(heard, uat)) {
                if (!uat && exportedKey != null && !exportedKey.equals(batch.key())) {
                    BeastEncoder.receiverId(batch.key().prefix(), bytes);
                }
                exportedKey = batch.key();
                DecoderFormat.write(heard, batch.wallMillis(), bytes);
            }
        });
        out.write(bytes.array(), 0, bytes.position());
        if (out.checkError()) {
            throw new UncheckedIOException(
                    new IOException("cannot write to standard output, so the export is not whole"));
        }
    }

    private void show(int percent) {
        if (showsProgress && percent != shownPercent) {
            shownPercent = percent;
            System.err.print("\rverifying: " + percent + "%");
        }
    }
}
