package tally.feeder.runtime.net;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tally.feeder.runtime.Millis.SECOND;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tally.feeder.runtime.log.ProblemException;
import tally.feeder.runtime.log.ProblemKind;
import tally.feeder.runtime.loop.Link;
import tally.feeder.sim.World;
import tally.feeder.wire.Endpoint;

class DialerTest {
    private static final InetAddress FIRST = World.ip("198.51.100.1");
    private static final InetAddress SECOND_ADDRESS = World.ip("198.51.100.2");
    private static final InetAddress IPV6 = World.ip("2001:db8::1");

    private final World world = new World(1);
    private final Dialer dialer = new Dialer(world, new Endpoint("relay", 10900), Link.Purpose.RELAY, address -> true);

    private void answerAt(InetAddress address) {
        world.serve(new InetSocketAddress(address, 10900), pipe -> pipe.accept(100, 100));
    }

    private void connect() throws IOException {
        while (dialer.poll(world.now()) == null) {
            world.await(dialer.deadline());
        }
        dialer.succeeded();
    }

    @Test
    void aDeadAddressFamilyCostsOneTimeout() throws IOException {
        world.name("relay", List.of(FIRST, SECOND_ADDRESS, IPV6));
        answerAt(IPV6);

        connect();

        assertEquals(Set.of(FIRST, IPV6), world.dialled);
    }

    @Test
    void aLookupThatHangsDoesNotDelayTheLastGoodAddress() throws IOException {
        world.name("relay", List.of(FIRST));
        answerAt(FIRST);
        connect();
        world.name("relay", null);

        connect();

        assertTrue(world.now() < SECOND);
    }

    @Test
    void aNameThatAnAdBlockerAnswersIsNotDialled() {
        world.name("relay", List.of(World.ip("0.0.0.0")));

        ProblemException failure = assertThrows(ProblemException.class, this::connect);

        assertEquals(ProblemKind.NAME_BLOCKED, failure.problem().kind());
        assertEquals(Set.of(), world.dialled);
    }
}
