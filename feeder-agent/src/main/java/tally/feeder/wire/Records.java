package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import tally.feeder.wire.WireRecord.Batch;
import tally.feeder.wire.WireRecord.Goodbye;
import tally.feeder.wire.WireRecord.Heartbeat;
import tally.feeder.wire.WireRecord.Hello;
import tally.feeder.wire.WireRecord.Info;
import tally.feeder.wire.WireRecord.Other;
import tally.feeder.wire.WireRecord.RateLimit;
import tally.feeder.wire.WireRecord.Redirect;
import tally.feeder.wire.WireRecord.RelayList;
import tally.feeder.wire.WireRecord.Welcome;

/** Records to bytes and back, with the rules that let the protocol grow. */
final class Records {
    static final int BATCH = 3;

    private static final int HELLO = 1;
    private static final int WELCOME = 2;
    static final int INFO = 4;
    private static final int HEARTBEAT = 5;
    private static final int REDIRECT = 6;
    private static final int RELAY_LIST = 7;
    private static final int RATE_LIMIT = 8;
    private static final int GOODBYE = 9;
    private static final int CRITICAL = 0x80;

    private Records() {}

    /** Reads the next record of a message. Bytes after the fields that are known here are ignored. */
    static WireRecord read(ByteBuffer message) throws ProtocolException {
        try {
            int kind = Wire.u8(message);
            ByteBuffer body = ByteBuffer.wrap(Wire.take(message, Wire.u16(message)));
            if (kind >= CRITICAL) {
                throw new ProtocolException("a record of kind " + kind + ", which only a later version understands");
            }
            return switch (kind) {
                case HELLO -> new Hello(Wire.u16(body), Wire.u16(body), Wire.u8(body));
                case WELCOME -> new Welcome(Wire.u16(body));
                case BATCH -> new Batch(body.array());
                case INFO -> new Info(body.array());
                case HEARTBEAT -> new Heartbeat();
                case REDIRECT -> new Redirect(Wire.u32(body), readRelays(body));
                case RELAY_LIST -> new RelayList(readRelays(body));
                case RATE_LIMIT -> new RateLimit(Wire.u32(body), Wire.u32(body));
                case GOODBYE -> new Goodbye(Wire.u8(body), Wire.u32(body));
                default -> new Other(kind);
            };
        } catch (BufferUnderflowException e) {
            throw new ProtocolException("a record that is cut short");
        }
    }

    static byte[] write(WireRecord record) {
        if (record instanceof Hello hello) {
            return begin(HELLO, 5)
                    .putShort((short) hello.lowest())
                    .putShort((short) hello.highest())
                    .put((byte) hello.role())
                    .array();
        } else if (record instanceof Welcome welcome) {
            return begin(WELCOME, 2).putShort((short) welcome.version()).array();
        } else if (record instanceof Batch batch) {
            return begin(BATCH, batch.signed().length).put(batch.signed()).array();
        } else if (record instanceof Info info) {
            return begin(INFO, info.signed().length).put(info.signed()).array();
        } else if (record instanceof Redirect redirect) {
            byte[] relays = writeRelays(redirect.relays());
            return begin(REDIRECT, 4 + relays.length)
                    .putInt((int) redirect.retryAfterSeconds())
                    .put(relays)
                    .array();
        } else if (record instanceof RelayList list) {
            byte[] relays = writeRelays(list.relays());
            return begin(RELAY_LIST, relays.length).put(relays).array();
        } else if (record instanceof RateLimit limit) {
            return begin(RATE_LIMIT, 8)
                    .putInt((int) limit.bytesPerSecond())
                    .putInt((int) limit.burst())
                    .array();
        } else if (record instanceof Goodbye goodbye) {
            return begin(GOODBYE, 5)
                    .put((byte) goodbye.reason())
                    .putInt((int) goodbye.retryAfterSeconds())
                    .array();
        }
        return begin(record instanceof Other other ? other.kind() : HEARTBEAT, 0)
                .array();
    }

    static ByteBuffer putHead(ByteBuffer into, int kind, int length) {
        return into.put((byte) kind).putShort((short) length);
    }

    private static ByteBuffer begin(int kind, int length) {
        return putHead(ByteBuffer.allocate(Wire.RECORD_HEAD_BYTES + length), kind, length);
    }

    private static List<RelayAddress> readRelays(ByteBuffer body) {
        List<RelayAddress> relays = new ArrayList<>();
        for (int left = Wire.u8(body); left > 0; left--) {
            PublicKey key = PublicKey.read(body);
            String address = new String(Wire.take(body, Wire.u8(body)), UTF_8);
            try {
                relays.add(new RelayAddress(Endpoint.parse(address), key));
            } catch (IllegalArgumentException unusable) {
                // One unusable hint is skipped alone.
            }
        }
        return relays;
    }

    private static byte[] writeRelays(List<RelayAddress> relays) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(relays.size());
        for (RelayAddress relay : relays) {
            byte[] address = relay.endpoint().toString().getBytes(UTF_8);
            out.writeBytes(relay.key().bytes());
            out.write(address.length);
            out.writeBytes(address);
        }
        return out.toByteArray();
    }
}
