package tally.feeder.feed.discovery;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** How near an address is. A relay may send a feeder to a near address only if it is that near itself. */
public enum AddressScope {
    LOOPBACK,
    LINK_LOCAL,
    PRIVATE,
    PUBLIC;

    /** Under 64:ff9b::/32, a gateway reaches the IPv4 address that stands in the last four bytes. */
    private static final int NAT64_PREFIX = 0x0064ff9b;

    public static AddressScope of(InetAddress address) {
        byte[] bytes = address.getAddress();
        if (bytes.length == 16 && ByteBuffer.wrap(bytes).getInt() == NAT64_PREFIX) {
            return of(embedded(bytes));
        }
        if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
            return LOOPBACK;
        } else if (address.isLinkLocalAddress()) {
            return LINK_LOCAL;
        }
        boolean carrierNat = bytes.length == 4 && bytes[0] == 100 && (bytes[1] & 0xC0) == 64;
        boolean uniqueLocal = bytes.length == 16 && (bytes[0] & 0xFE) == 0xFC;
        return address.isSiteLocalAddress() || carrierNat || uniqueLocal ? PRIVATE : PUBLIC;
    }

    private static InetAddress embedded(byte[] ipv6) {
        try {
            return InetAddress.getByAddress(Arrays.copyOfRange(ipv6, 12, 16));
        } catch (UnknownHostException wrongLength) {
            throw new IllegalStateException(wrongLength);
        }
    }

    /** Returns whether a relay in this scope may name that address. */
    public boolean mayName(InetAddress address) {
        AddressScope named = of(address);
        return !address.isMulticastAddress() && (named == PUBLIC || named == this);
    }
}
