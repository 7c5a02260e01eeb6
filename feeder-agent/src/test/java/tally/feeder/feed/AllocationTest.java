package tally.feeder.feed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tally.feeder.feed.relay.RelayStatus;
import tally.feeder.feed.settings.FeederSetting;
import tally.feeder.feed.settings.FeederSettings;
import tally.feeder.runtime.linux.HurriedHost;
import tally.feeder.runtime.linux.Loopback;
import tally.feeder.runtime.loop.Link;
import tally.feeder.runtime.loop.Listener;
import tally.feeder.runtime.settings.SettingsFile;
import tally.feeder.sim.Traffic;
import tally.feeder.sink.Sink;
import tally.feeder.sink.Sinks;
import tally.feeder.wire.Identity;

/** The real loop, selector, sockets and cryptography. Only the clock is hurried. */
class AllocationTest {
    private final com.sun.management.ThreadMXBean threads =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    @AutoClose
    private final HurriedHost host = new HurriedHost();

    AllocationTest() throws IOException {}

    @ParameterizedTest
    @CsvSource({"BEAST, 20, off", "BEAST, 2000, off", "BEAST, 2000, 5 GB", "AVR, 1000, off", "UAT, 100, off"})
    void nothingIsAllocatedPerReceptionAndUnderAKilobytePerBatch(Traffic.Form form, int perSecond, String budget)
            throws Exception {
        Identity sinkKey = new Identity(host.random(32));
        Listener decoder = Loopback.listen(host);
        Listener relay = Loopback.listen(host);
        Sink sink = new Sink(host, relay, List.of(sinkKey), Sinks.settings("accept = any"), batch -> {});
        String text = "budget = " + budget + "\nsource = " + Loopback.addressOf(decoder) + "\nrelay = "
                + Loopback.addressOf(relay) + "=" + sinkKey.publicKey();
        FeederSettings settings = FeederSettings.read(SettingsFile.read("test", text, FeederSetting.ALL), "test", null);
        Feeder feeder = new Feeder(host, settings, new Identity(host.random(32)), "");
        host.runUntil(
                () -> feeder.status().relays().get(0).state() == RelayStatus.State.FEEDING && host.now() > 500,
                () -> Math.min(feeder.poll(host.now()), sink.poll(host.now())));
        Link receiver = decoder.accept();
        Traffic traffic = new Traffic(form, 1);
        ByteBuffer bytes = ByteBuffer.allocate(1 << 16);

        long allocated = 0;
        for (int tenth = 0; tenth < 6100; tenth++) {
            traffic.write(perSecond / 10, host.now(), bytes.clear());
            receiver.write(bytes.flip());
            sink.poll(host.now());
            long before = threads.getCurrentThreadAllocatedBytes();
            host.await(host.now() + 100);
            feeder.poll(host.now());
            // The first five minutes fill the backlog's pages, and load the classes of the journal's summary.
            allocated += tenth < 3100 ? 0 : threads.getCurrentThreadAllocatedBytes() - before;
        }

        long dropped = feeder.status().dropped();
        assertEquals(!budget.equals("off"), dropped > 0);
        assertEquals(610.0 * perSecond, sink.statuses(host.now()).get(0).receptions() + dropped, 3.0 * perSecond);
        assertTrue(allocated / 300 < 1000, allocated / 300 + " bytes a batch");
        System.out.println(form + " at " + perSecond + "/s: " + allocated / 300 + " bytes allocated a batch");
    }
}
