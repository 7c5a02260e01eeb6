package tally.feeder.feed.discovery;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tally.feeder.wire.Endpoint;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

class HintsTest {
    private final Random random = new Random(1);

    private PublicKey key() {
        byte[] bytes = new byte[32];
        random.nextBytes(bytes);
        return PublicKey.parseUnchecked(Base64.getEncoder().encodeToString(bytes));
    }

    private List<RelayAddress> many() {
        return Stream.generate(() -> new RelayAddress(new Endpoint("a", 1), key()))
                .limit(255)
                .toList();
    }

    @Test
    void noNumberOfStrangersExceedsTheCapsOrCrowdsOutANamedRelaysHints() {
        PublicKey named = key();
        Hints hints = new Hints(true, Set.of(named));
        hints.offer(named, AddressScope.PUBLIC, many());
        hints.offer(named, AddressScope.PUBLIC, many());
        for (int i = 0; i < 100; i++) {
            hints.offer(key(), AddressScope.PUBLIC, many());
        }

        assertEquals(512, hints.size());
        assertEquals(32, hints.bySource().get(named).size());
    }
}
