package tally.feeder.relay;

import java.net.InetAddress;

/** How near an address is. A relay may send a feeder to a near address only if it is that near itself. */
enum Scope {
    LOOPBACK,
    LINK_LOCAL,
    PRIVATE,
    PUBLIC;

    static Scope of(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
            return LOOPBACK;
        } else if (address.isLinkLocalAddress()) {
            return LINK_LOCAL;
        }
        boolean carrierNat = bytes.length == 4 && bytes[0] == 100 && (bytes[1] & 0xC0) == 64;
        boolean uniqueLocal = bytes.length == 16 && (bytes[0] & 0xFE) == 0xFC;
        return address.isSiteLocalAddress() || carrierNat || uniqueLocal ? PRIVATE : PUBLIC;
    }

    /** Whether a relay in this scope may name that address. */
    boolean mayName(InetAddress address) {
        Scope named = of(address);
        return !address.isMulticastAddress() && (named == PUBLIC || named == this);
    }
}
