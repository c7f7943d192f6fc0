package io.millrace.message;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.amqp091.BrokerHeaders;
import java.util.ArrayList;
import java.util.List;

/**
 * All of a message but its body: what the engine acts on, and the sender's properties as they arrived.
 *
 * @param ttlMillis how long the message may wait in a queue, or {@link #NO_TTL}
 * @param deaths the most recent first
 * @param notes headers that the broker has added
 */
public record Envelope(
        Format format,
        Address address,
        int priority,
        long ttlMillis,
        Delay delay,
        List<Death> deaths,
        Fields notes,
        byte[] properties) {
    public static final long NO_TTL = -1;

    /** Ten years. */
    public static final long MAX_TTL_MILLIS = 315_360_000_000L;

    private static final Format[] FORMATS = Format.values();

    /** One as it arrives, without a delay. */
    public Envelope(Format format, Address address, int priority, long ttlMillis, byte[] properties) {
        this(format, address, priority, ttlMillis, Delay.NONE, List.of(), Fields.EMPTY, properties);
    }

    /** One that says nothing about routing or waiting. */
    public static Envelope bare(Format format, byte[] properties) {
        return new Envelope(format, new Address("", ""), 0, NO_TTL, properties);
    }

    /** The properties as its sender gave them. */
    public Neutral sent() {
        return format.neutral(properties);
    }

    /** The properties as a receiver sees them, with all that the broker has added. */
    public Neutral neutral() {
        Neutral sent = sent();
        return hasHistory() ? sent.withHeaders(BrokerHeaders.addTo(sent.headers(), this, 0)) : sent;
    }

    public Traits traits() {
        return format.traits(properties);
    }

    public Fields headers() {
        return neutral().headers();
    }

    public boolean hasHistory() {
        return !deaths.isEmpty() || !notes.entries().isEmpty();
    }

    public Envelope withDelay(Delay other) {
        return new Envelope(format, address, priority, ttlMillis, other, deaths, notes, properties);
    }

    public Envelope withNote(String header, Value value) {
        return new Envelope(format, address, priority, ttlMillis, delay, deaths, notes.with(header, value), properties);
    }

    public Envelope withNotes(Fields more) {
        return new Envelope(format, address, priority, ttlMillis, delay, deaths, notes.withAll(more), properties);
    }

    public Envelope withoutNote(String header) {
        return new Envelope(format, address, priority, ttlMillis, delay, deaths, notes.without(header), properties);
    }

    /** A dead letter as it was before it died: with the address that it last had, its own time to live, and no deaths. */
    public Envelope revived() {
        if (deaths.isEmpty()) {
            return this;
        }
        List<String> keys = deaths.get(0).routingKeys();
        Address before = new Address(deaths.get(0).exchange(), keys.get(0), keys.subList(1, keys.size()), List.of());
        long ownTtlMillis = deaths.stream()
                .filter(Death::first)
                .mapToLong(Death::ttlMillis)
                .findFirst()
                .orElse(NO_TTL);
        return new Envelope(format, before, priority, ownTtlMillis, Delay.NONE, List.of(), notes, properties);
    }

    /** On its way to a new address, where it neither expires nor is held by its own wish. */
    public Envelope movedTo(Address next) {
        return new Envelope(format, next, priority, NO_TTL, Delay.NONE, deaths, notes, properties);
    }

    /** This message after a death, moved to a new address. */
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
        return new Envelope(format, next, priority, NO_TTL, Delay.NONE, history, notes, properties);
    }

    /** An estimate of the memory that its variable parts take. It is the same on every node. */
    int weight() {
        int weight = address.weight() + properties.length;
        if (!notes.entries().isEmpty()) {
            weight += notes.weight();
        }
        for (int i = 0; i < deaths.size(); i++) {
            weight += 256 + Address.weight(deaths.get(i).routingKeys());
        }
        return weight;
    }

    public void write(Encoder out) {
        address.write(out.choice(format));
        delay.write(out.octet(priority).signed(ttlMillis));
        out.list(deaths, Death::write).flag(!notes.entries().isEmpty());
        if (!notes.entries().isEmpty()) {
            notes.write(out);
        }
        out.bytes(properties);
    }

    public static Envelope read(Decoder in) {
        return new Envelope(
                in.choice(FORMATS),
                Address.read(in),
                in.octet(),
                in.signed(),
                Delay.read(in),
                in.list(Death::read),
                in.flag() ? Fields.read(in) : Fields.EMPTY,
                in.bytes());
    }
}
