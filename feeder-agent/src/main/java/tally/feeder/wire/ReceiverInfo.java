package tally.feeder.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a receiver says of itself.
 *
 * @param clock the number of a {@link ClockClass}, or one from a later version
 */
public record ReceiverInfo(
        PublicKey key, long issuedMillis, @Nullable Place place, int clock, String software, List<PublicKey> relays) {

    public static ReceiverInfo verify(byte[] signed) throws ProtocolException {
        PublicKey key = PublicKey.signerOf(signed, Wire.INFO_DOMAIN, "a receiver info");
        ByteBuffer in =
                ByteBuffer.wrap(signed, 0, signed.length - Wire.SIGNATURE_BYTES).position(1 + Wire.KEY_BYTES);
        try {
            long issued = in.getLong();
            Place place = in.get() == 1 ? new Place(in.getInt(), in.getInt(), in.getInt(), Wire.u32(in)) : null;
            int clock = Wire.u8(in);
            String software = new String(Wire.take(in, Wire.u8(in)), UTF_8);
            List<PublicKey> relays = new ArrayList<>();
            for (int left = Wire.u8(in); left > 0; left--) {
                relays.add(PublicKey.read(in));
            }
            return new ReceiverInfo(key, issued, place, clock, software, relays);
        } catch (BufferUnderflowException e) {
            throw new ProtocolException("a receiver info that is cut short");
        }
    }

    public byte[] sign(Identity identity) {
        byte[] name = software.getBytes(UTF_8);
        ByteBuffer out = ByteBuffer.allocate(256 + name.length + Wire.KEY_BYTES * relays.size());
        out.put(Wire.SIGNED_FORMAT).put(key.bytes());
        out.putLong(issuedMillis).put((byte) (place == null ? 0 : 1));
        if (place != null) {
            out.putInt(place.latE7()).putInt(place.lonE7()).putInt(place.altMetres());
            out.putInt((int) place.precisionMetres());
        }
        out.put((byte) clock).put((byte) name.length).put(name).put((byte) relays.size());
        for (PublicKey relay : relays) {
            out.put(relay.bytes());
        }
        return identity.signed(Wire.INFO_DOMAIN, out);
    }
}
