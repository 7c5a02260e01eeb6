package tally.feeder.feed.settings;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import tally.feeder.runtime.log.Advice;
import tally.feeder.runtime.settings.BadSetting;
import tally.feeder.runtime.settings.Entries;
import tally.feeder.runtime.settings.Entry;
import tally.feeder.runtime.settings.Numbers;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/**
 * The relays that the owner wants fed.
 *
 * @param slots how many relays are fed in all; those beyond the named ones come from hints
 */
public record RelaySettings(List<RelayAddress> named, int slots, boolean discover) {
    static final int MAX_RELAYS = 8;

    public Set<PublicKey> keys() {
        Set<PublicKey> keys = new HashSet<>();
        named.forEach(relay -> keys.add(relay.key()));
        return keys;
    }

    static RelaySettings read(Entries entries, String where) throws BadSetting {
        Set<String> seen = new HashSet<>();
        List<RelayAddress> named = new ArrayList<>();
        for (Entry entry : entries.every(FeederSetting.RELAY)) {
            RelayAddress relay = FeederSetting.RELAY.read(entry);
            if (!seen.add(relay.toString())) {
                throw entry.refuse("this relay is named twice; remove one");
            }
            if (named.size() == MAX_RELAYS) {
                throw entry.refuse("at most " + MAX_RELAYS + " relays can be named; remove one");
            }
            named.add(relay);
        }
        if (named.isEmpty()) {
            throw new BadSetting("no relay is set; "
                    + Advice.either(
                            "run sudo tally-feeder setup, or add relay = HOST:PORT=KEY to " + where,
                            "set TALLY_RELAY to HOST:PORT=KEY"));
        }
        boolean discover = entries.value(FeederSetting.DISCOVER);
        int slots = named.size();
        if (entries.has(FeederSetting.RELAYS)) {
            Entry entry = entries.get(FeederSetting.RELAYS);
            slots = entry.read(text -> Numbers.whole(text, named.size(), MAX_RELAYS));
            if (slots > named.size() && !discover) {
                throw entry.refuse("further relays are taken from hints; set discover = on, or name more relays");
            }
        }
        return new RelaySettings(List.copyOf(named), slots, discover);
    }

    /** Returns the HOST:PORT of a relay's value, in one spelling. */
    public static String addressOf(String relay) {
        return relay.split("=", 2)[0].replace(" ", "").toLowerCase(Locale.ROOT);
    }

    /** Returns whether two values of the relay setting have the same address or the same key. */
    static boolean nameSameRelay(String one, String other) {
        try {
            return addressOf(one).equals(addressOf(other))
                    || RelayAddress.parseHint(one)
                            .key()
                            .equals(RelayAddress.parseHint(other).key());
        } catch (IllegalArgumentException noKey) {
            return false;
        }
    }
}
