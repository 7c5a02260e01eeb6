package tally.feeder.runtime.net;

/** How far a session has come. */
public enum SessionPhase {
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
