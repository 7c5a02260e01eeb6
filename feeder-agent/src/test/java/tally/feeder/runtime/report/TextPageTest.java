package tally.feeder.runtime.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class TextPageTest {
    private static final String START = "x".repeat(77);

    private static String wrapped(String end) {
        return new TextPage().hanging("", 0, START + end).toString();
    }

    @Test
    void aLineBreaksBetweenWordsButNotBetweenANumberAndItsUnit() {
        assertEquals(START + " 5\nmore\n", wrapped(" 5 more"));
        assertEquals(START + "\n5 min\n", wrapped(" 5 min"));
    }
}
