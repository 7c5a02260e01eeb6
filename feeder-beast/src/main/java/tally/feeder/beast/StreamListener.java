package tally.feeder.beast;

/** Takes everything that a stream holds, in order. */
public interface StreamListener {
    void reception(Reception heard, StreamFormat format);

    /** The receptions that follow come from this receiver. */
    void receiverId(long id);

    void counterStatus(CounterStatus status);

    void leftOut(LeftOut why);

    /** Reports a whole frame that is no reception, and that only a receiver would send. */
    default void deviceFrame() {}

    /** A frame or a line has lost or gained bytes. It is reported as left out too. */
    default void damage() {}

    /** Reports bytes of a BEAST stream that belong to no frame. */
    default void strayBytes(int count) {}
}
