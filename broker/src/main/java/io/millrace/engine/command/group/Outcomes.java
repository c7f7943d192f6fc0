package io.millrace.engine.command.group;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import java.util.SortedMap;

/** The reply to a request with many items, which succeed or fail each for itself. */
public record Outcomes(SortedMap<Integer, Refusal.Reason> refusedByPosition) implements Reply {
    @Override
    public long fingerprint() {
        return refusedByPosition.keySet().hashCode() + 31L * refusedByPosition.size();
    }
}
