package tally.feeder.wire;

import java.util.Locale;

/** {@code HOST:PORT}. The host holds only the characters of a name or an address, so it is safe in any text. */
public record Endpoint(String host, int port) {
    private static final int MAX_HOST_LENGTH = 249;

    /** Reads {@code HOST:PORT} or {@code [IPV6]:PORT}. */
    public static Endpoint parse(String text) {
        int colon = text.lastIndexOf(':');
        if (text.contains("://")) {
            throw new IllegalArgumentException("write HOST:PORT, without anything like tcp:// before it");
        }
        if (colon < 0 || text.endsWith("]")) {
            throw new IllegalArgumentException("the port is missing; write HOST:PORT");
        }
        String host = text.substring(0, colon).strip();
        // An interface's name, after the %, keeps its capitals.
        int zone = host.contains("%") ? host.indexOf('%') : host.length();
        host = host.substring(0, zone).toLowerCase(Locale.ROOT) + host.substring(zone);
        boolean bracketed = host.startsWith("[") && host.endsWith("]") && host.contains(":");
        if (bracketed) {
            host = host.substring(1, host.length() - 1);
        } else if (host.contains(":")) {
            throw new IllegalArgumentException("write HOST:PORT, with an IPv6 host in brackets: [::1]:10900");
        }
        if (host.length() > MAX_HOST_LENGTH
                || !consistsOf(host, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_:%")) {
            throw new IllegalArgumentException("the host is not a name or an address; write HOST:PORT");
        }
        String digits = text.substring(colon + 1).strip();
        int port = digits.length() <= 5 && consistsOf(digits, "0123456789") ? Integer.parseInt(digits) : 0;
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("the port must be a number from 1 to 65535");
        }
        return new Endpoint(host, port);
    }

    /** Returns whether the host is an address and not a name. */
    public boolean isLiteral() {
        return host.contains(":") || consistsOf(host, "0123456789.");
    }

    private static boolean consistsOf(String text, String allowed) {
        for (int i = 0; i < text.length(); i++) {
            if (allowed.indexOf(text.charAt(i)) < 0) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
