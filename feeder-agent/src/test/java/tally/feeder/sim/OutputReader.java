package tally.feeder.sim;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import tally.feeder.beast.CounterStatus;
import tally.feeder.beast.LeftOut;
import tally.feeder.beast.Reception;
import tally.feeder.beast.StreamDecoder;
import tally.feeder.beast.StreamFormat;
import tally.feeder.beast.StreamListener;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;

/** A decoder on one of the simulated sink's outputs. It notes how old each reception is when it is served. */
final class OutputReader implements Link, Listener, StreamListener {
    private final World world;
    private StreamDecoder decoder;
    private boolean connected;

    /** For the number of each reception that was served, its age then. */
    final Map<Long, Long> ages = new HashMap<>();

    OutputReader(World world) {
        this.world = world;
    }

    Listener listen() {
        connected = false;
        decoder = new StreamDecoder(this, true);
        return this;
    }

    @Override
    public Link accept() {
        boolean first = !connected;
        connected = true;
        return first ? this : null;
    }

    @Override
    public void write(ByteBuffer from) {
        decoder.decode(from.array(), from.position(), from.limit());
        decoder.flush();
        from.position(from.limit());
    }

    @Override
    public void reception(Reception heard, StreamFormat format) {
        ages.put(FakeReceiver.numberOf(heard), world.now() - FakeReceiver.timeOf(heard));
    }

    @Override
    public int read(ByteBuffer into) {
        return 0;
    }

    @Override
    public boolean isConnected() {
        return true;
    }

    @Override
    public String peer() {
        return "a decoder";
    }

    @Override
    public SocketAddress address() {
        return new InetSocketAddress(1);
    }

    @Override
    public void receiverId(long id) {}

    @Override
    public void counterStatus(CounterStatus status) {}

    @Override
    public void leftOut(LeftOut why) {}

    @Override
    public void mute(boolean muted) {}

    @Override
    public void wakeWhen(boolean readable, boolean writable) {}

    @Override
    public void endOutput() {}

    @Override
    public void close() {}
}
