package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.ArrayList;
import java.util.List;

/**
 * All of a message but its body: what the engine acts on, and the sender's properties as they arrived.
 *
 * @param ttlMillis how long the message may wait in a queue, or {@link #NO_TTL}
 * @param deaths the most recent first
 */
public record Envelope(
        Format format, Address address, int priority, long ttlMillis, List<Death> deaths, byte[] properties) {
    public static final long NO_TTL = -1;

    /** Ten years. */
    public static final long MAX_TTL_MILLIS = 315_360_000_000L;

    private static final Format[] FORMATS = Format.values();

    /** One that says nothing about routing or waiting. */
    public static Envelope bare(Format format, byte[] properties) {
        return new Envelope(format, new Address("", ""), 0, NO_TTL, List.of(), properties);
    }

    public Fields headers() {
        return format.headers(this);
    }

    /** This message after a death, on its way to a new address. It loses its TTL, lest it expire there too. */
    public Envelope died(String queue, Death.Reason reason, long timeMillis, Address next) {
        Death latest = new Death(
                queue, reason, 1, deaths.isEmpty(), timeMillis, address.exchange(), address.visibleKeys(), ttlMillis);
        List<Death> history = new ArrayList<>(deaths.size() + 1);
        for (Death earlier : deaths) {
            if (earlier.reason() == reason && earlier.queue().equals(queue)) {
                latest = earlier.again();
            } else {
                history.add(earlier);
            }
        }
        history.add(0, latest);
        return new Envelope(format, next, priority, NO_TTL, history, properties);
    }

    /** An estimate of the memory that its variable parts take. It is the same on every node. */
    int weight() {
        int weight = address.weight() + properties.length;
        for (int i = 0; i < deaths.size(); i++) {
            weight += 256 + Address.weight(deaths.get(i).routingKeys());
        }
        return weight;
    }

    public void write(Encoder out) {
        address.write(out.choice(format));
        out.octet(priority).signed(ttlMillis).list(deaths, Death::write).bytes(properties);
    }

    public static Envelope read(Decoder in) {
        return new Envelope(
                in.choice(FORMATS), Address.read(in), in.octet(), in.signed(), in.list(Death::read), in.bytes());
    }
}
