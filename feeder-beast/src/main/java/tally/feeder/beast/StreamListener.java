package tally.feeder.beast;

/** Is told everything that a stream holds, in order. */
public interface StreamListener {
    void reception(Reception heard, StreamFormat format);

    /** The receptions that follow come from this receiver. */
    void receiverId(long id);

    void radarcapeStatus(RadarcapeTime time);

    void leftOut(LeftOut why);
}
