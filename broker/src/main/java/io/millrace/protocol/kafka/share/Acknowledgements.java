package io.millrace.protocol.kafka.share;

import io.millrace.engine.command.group.Outcomes;
import io.millrace.engine.command.share.Acknowledge;
import io.millrace.engine.command.share.Acknowledge.Action;
import io.millrace.engine.command.share.Range;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.group.Coordination;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.protocol.Errors;

/** The acknowledgements of one request, which reach the engine as one command. */
final class Acknowledgements {
    /** By Kafka's code. The first is a gap: an offset at which the client found no record. */
    private static final List<Action> ACTIONS =
            List.of(Action.REJECT, Action.ACCEPT, Action.RELEASE, Action.REJECT, Action.RENEW);

    /** Several times what a group may have locked in one partition. */
    private static final int MAX_ITEMS = 100_000;

    private final ApiCall call;
    private final boolean mayRenew;
    private final Map<Place, List<Acknowledge.Item>> items = new LinkedHashMap<>();
    private final Map<Place, Errors> results = new LinkedHashMap<>();
    private int count;

    Acknowledgements(ApiCall call, boolean mayRenew) {
        this.call = call;
        this.mayRenew = mayRenew;
    }

    boolean isEmpty() {
        return items.isEmpty() && results.isEmpty();
    }

    /** @param types one for all the offsets, or one for each */
    void add(Place place, long first, long last, List<Byte> types) {
        boolean isSound = first >= 0
                && first <= last
                && last < Long.MAX_VALUE
                && (types.size() == 1 || types.size() == last - first + 1)
                && types.stream().allMatch(this::isAllowed);
        if (!isSound || results.containsKey(place)) {
            results.put(place, Errors.INVALID_REQUEST);
            items.remove(place);
            return;
        }
        List<Acknowledge.Item> own = items.computeIfAbsent(place, absent -> new ArrayList<>());
        long from = first;
        for (int next = 1; next <= types.size(); next++) {
            if (next == types.size() || !types.get(next).equals(types.get(next - 1))) {
                long to = next == types.size() ? last + 1 : first + next;
                own.add(new Acknowledge.Item(new Range(from, to), ACTIONS.get(types.get(next - 1))));
                from = to;
                if (++count > MAX_ITEMS) {
                    throw new InvalidRequestException("a request may acknowledge " + MAX_ITEMS + " ranges of offsets");
                }
            }
        }
    }

    /** Returns a result for each partition that had any. */
    CompletableFuture<Map<Place, Errors>> send(String group, String member, boolean endsSession) {
        if (items.isEmpty() && !endsSession) {
            return CompletableFuture.completedFuture(results);
        }
        List<Acknowledge.Part> parts = new ArrayList<>();
        items.forEach((place, own) -> parts.add(new Acknowledge.Part(place.id(call.ids()), own)));
        return call.caller()
                .call(new Acknowledge(group, member, parts, endsSession))
                .thenApply(this::withOutcomes);
    }

    private Map<Place, Errors> withOutcomes(Outcomes outcomes) {
        int position = 0;
        for (Place place : items.keySet()) {
            results.put(place, Coordination.error(outcomes, position++));
        }
        return results;
    }

    private boolean isAllowed(byte type) {
        return type >= 0 && type < ACTIONS.size() && (mayRenew || ACTIONS.get(type) != Action.RENEW);
    }
}
