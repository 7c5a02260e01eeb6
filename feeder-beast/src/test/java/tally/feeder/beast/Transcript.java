package tally.feeder.beast;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;

/** Writes down what a decoder reports, one short string for each thing. */
final class Transcript implements StreamListener {
    final List<String> all = new ArrayList<>();
    final List<String> receptions = new ArrayList<>();

    int stray;

    static Transcript of(byte[] stream) {
        return of(stream, true, () -> stream.length);
    }

    static Transcript of(String text) {
        return of(text.getBytes(ISO_8859_1));
    }

    static Transcript of(byte[] stream, boolean fromStart, Supplier<Integer> cuts) {
        Transcript transcript = new Transcript();
        StreamDecoder decoder = new StreamDecoder(transcript, fromStart);
        for (int at = 0; at < stream.length; ) {
            int end = Math.min(stream.length, at + cuts.get());
            decoder.decode(stream, at, end);
            at = end;
        }
        decoder.end();
        return transcript;
    }

    static String describe(Reception heard) {
        String data = HexFormat.of().formatHex(heard.bytes(), heard.offset(), heard.offset() + heard.length());
        return (char) heard.format() + " " + Long.toHexString(heard.counter()) + " " + heard.signal() + " " + data;
    }

    @Override
    public void reception(Reception heard, StreamFormat format) {
        assertTrue(heard.isWellFormed());
        receptions.add(describe(heard));
        all.add(format + " " + describe(heard));
    }

    @Override
    public void receiverId(long id) {
        all.add("id " + Long.toHexString(id));
    }

    @Override
    public void counterStatus(CounterStatus time) {
        all.add(time.name());
    }

    @Override
    public void strayBytes(int count) {
        stray += count;
    }

    @Override
    public void leftOut(LeftOut why) {
        all.add(why.name());
    }
}
