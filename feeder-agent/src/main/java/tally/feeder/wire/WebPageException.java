package tally.feeder.wire;

import java.net.ProtocolException;

/** A web server has answered in place of the responder. */
@SuppressWarnings("serial") // It is never serialised.
public final class WebPageException extends ProtocolException {
    WebPageException() {
        super("a web page");
    }
}
