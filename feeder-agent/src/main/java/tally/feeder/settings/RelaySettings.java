package tally.feeder.settings;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tally.feeder.problem.Advice;
import tally.feeder.wire.PublicKey;
import tally.feeder.wire.RelayAddress;

/**
 * Whom to feed.
 *
 * @param slots how many relays in all; those beyond the named ones come from hints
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
        for (Entry entry : entries.every(Setting.RELAY)) {
            RelayAddress relay = Setting.RELAY.read(entry);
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
        boolean discover = entries.value(Setting.DISCOVER);
        int slots = named.size();
        if (entries.has(Setting.RELAYS)) {
            Entry entry = entries.get(Setting.RELAYS);
            slots = entry.read(text -> Numbers.whole(text, named.size(), MAX_RELAYS));
            if (slots > named.size() && !discover) {
                throw entry.refuse("further relays are taken from hints; set discover = on, or name more relays");
            }
        }
        return new RelaySettings(List.copyOf(named), slots, discover);
    }
}
