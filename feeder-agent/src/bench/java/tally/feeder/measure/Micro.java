package tally.feeder.measure;

import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import tally.feeder.beast.Reception;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.sim.Traffic;
import tally.feeder.wire.BatchWriter;
import tally.feeder.wire.Identity;

/** JMH: what one second of a quiet and of a busy site costs to decode, and to seal. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class Micro {
    /** A stream, and a listener that only counts. */
    @State(Scope.Thread)
    public static class Input extends Counter {
        @Param
        public Traffic.Form form;

        @Param({"20", "2000"})
        public int count;

        private final ByteBuffer bytes = ByteBuffer.allocate(1 << 20);
        private final StreamDecoder decoder = new StreamDecoder(this, false);

        @Setup
        public void fill() {
            new Traffic(form, 1).write(count, 0, bytes);
        }
    }

    /** A chain, and a reception to fill it with. */
    @State(Scope.Thread)
    public static class Chain {
        @Param({"20", "2000"})
        public int count;

        private final BatchWriter writer = new BatchWriter(new Identity(new byte[32]), 1);
        private final Reception heard = new Reception();
        private final byte[] data = new byte[14];
    }

    @Benchmark
    public long decode(Input input) {
        input.decoder.decode(input.bytes.array(), 0, input.bytes.position());
        return input.receptions;
    }

    @Benchmark
    public ByteBuffer seal(Chain chain) {
        for (int i = 0; i < chain.count; i++) {
            chain.heard.set(Reception.MODE_S_LONG, i, i, chain.data, 0, i % 5 < 3 ? 14 : 7);
            chain.writer.add(chain.heard);
        }
        return chain.writer.seal(0, 0, 0);
    }
}
