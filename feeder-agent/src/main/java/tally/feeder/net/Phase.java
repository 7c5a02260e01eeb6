package tally.feeder.net;

/** How far a session has come. Its owner holds the one copy. */
public enum Phase {
    HANDSHAKE,
    /** Keys are agreed, and Welcome has not passed yet. */
    GREETING,
    OPEN,
    /** Nothing more will be written. */
    CLOSING;

    public boolean isOpening() {
        return this == HANDSHAKE || this == GREETING;
    }
}
