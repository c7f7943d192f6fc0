package io.millrace.protocol.stomp;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.SettleRun;
import io.millrace.message.Fields;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.LongArrayQueue;

/**
 * Names deliveries, and finds the leases that an {@code ACK} or {@code NACK} ends. A name holds the connection's session, a
 * track and the lease. Each subscription whose acknowledgements cover all earlier messages has a track of its own.
 */
final class Acknowledgements {
    private static final long AUTOMATIC = 0;
    private static final long INDIVIDUAL = 1;
    private static final String SEPARATOR = "@@";

    record Verdict(long track, long lease, Outcome outcome) {}

    private final String session;
    private final Version version;

    /** The unsettled leases of each cumulative track that has any, oldest first. They outlive their subscription. */
    private final Map<Long, LongArrayQueue> unsettled = new HashMap<>(0);

    private long lastTrack = INDIVIDUAL;

    Acknowledgements(String session, Version version) {
        this.session = session;
        this.version = version;
    }

    static boolean isAutomatic(long track) {
        return track == AUTOMATIC;
    }

    static long automaticTrack() {
        return AUTOMATIC;
    }

    long trackFor(Frame subscribe) {
        return switch (subscribe.get("ack", "auto")) {
            case "auto" -> AUTOMATIC;
            case "client-individual" -> INDIVIDUAL;
            case "client" -> ++lastTrack;
            default -> throw StompException.invalidHeader("ack", "must be auto, client or client-individual");
        };
    }

    /** Notes a delivery, and adds the headers by which the client will name it. */
    void name(long track, long lease, Map<String, String> headers) {
        if (track > INDIVIDUAL) {
            unsettled.computeIfAbsent(track, absent -> new LongArrayQueue()).addLong(lease);
        }
        String name = session + SEPARATOR + track + SEPARATOR + lease;
        headers.put("message-id", name);
        if (version == Version.V1_2 && track != AUTOMATIC) {
            headers.put("ack", name);
        }
    }

    /** Some clients use the header of another version than they agreed on. */
    Verdict read(Frame frame) {
        String usual = version == Version.V1_2 ? "id" : "message-id";
        String other = version == Version.V1_2 ? "message-id" : "id";
        String header = frame.get(usual) == null && frame.get(other) != null ? other : usual;
        String[] parts = frame.require(header).split(SEPARATOR, 4);
        if (parts.length != 3 || !parts[0].equals(session)) {
            throw StompException.invalidHeader(header, "names no message of this connection");
        }
        Outcome outcome = frame.verb() == Frame.Verb.ACK
                ? Outcome.ACCEPT
                : frame.flag("requeue", true) ? Outcome.RETURN : Outcome.REJECT;
        return new Verdict(
                Frame.number(header, parts[1], 0, lastTrack),
                Frame.number(header, parts[2], 1, Long.MAX_VALUE),
                outcome);
    }

    /** The leases that it ends, which then count as settled. */
    List<SettleRun> resolve(Verdict verdict) {
        if (verdict.track() == INDIVIDUAL) {
            return List.of(new SettleRun(verdict.lease(), verdict.lease(), verdict.outcome(), Fields.EMPTY));
        }
        List<SettleRun> runs = new ArrayList<>(1);
        LongArrayQueue leases = unsettled.get(verdict.track());
        while (leases != null && !leases.isEmpty() && leases.peekLong() <= verdict.lease()) {
            long first = leases.pollLong();
            long last = first;
            while (last < verdict.lease() && leases.peekLong() == last + 1) {
                last = leases.pollLong();
            }
            runs.add(new SettleRun(first, last, verdict.outcome(), Fields.EMPTY));
        }
        if (leases != null && leases.isEmpty()) {
            unsettled.remove(verdict.track());
        }
        return runs;
    }
}
