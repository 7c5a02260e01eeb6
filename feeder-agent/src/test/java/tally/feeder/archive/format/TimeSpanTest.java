package tally.feeder.archive.format;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimeSpanTest {
    @Test
    void aSpanHoldsBothItsEndsAndNothingBeyond() {
        TimeSpan span = new TimeSpan(2, 3);

        assertEquals(
                List.of(2L, 3L),
                LongStream.range(0, 6).filter(span::contains).boxed().toList());
        assertEquals(
                List.of(true, false, false),
                Stream.of(TimeSpan.ALL, span, new TimeSpan(Long.MIN_VALUE, 3))
                        .map(TimeSpan::isAll)
                        .toList());
    }
}
