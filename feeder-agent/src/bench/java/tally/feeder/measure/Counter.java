package tally.feeder.measure;

import tally.feeder.beast.CounterStatus;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.beast.StreamFormat;
import tally.feeder.beast.StreamListener;

/** Counts the receptions in a stream. */
public class Counter implements StreamListener {
    long receptions;

    @Override
    public void reception(Reception heard, StreamFormat format) {
        receptions++;
    }

    @Override
    public void receiverId(long id) {}

    @Override
    public void counterStatus(CounterStatus time) {}

    @Override
    public void leftOut(LeftOut why) {}
}
