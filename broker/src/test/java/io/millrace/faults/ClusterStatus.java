package io.millrace.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** One node's view of the cluster. The leader is 0 while there is none. */
public record ClusterStatus(int leader, long term, List<Entry> members) {
    /** The role is in lower case. */
    public record Entry(int id, String role, boolean votes, boolean ready, long lag, boolean safeToStop) {}

    static ClusterStatus of(JsonNode json) {
        List<Entry> members = new ArrayList<>();
        for (JsonNode member : json.path("members")) {
            members.add(new Entry(
                    member.path("id").asInt(),
                    member.path("role").asText().toLowerCase(Locale.ROOT),
                    member.path("votes").asBoolean(),
                    member.path("ready").asBoolean(),
                    member.path("lag").asLong(),
                    member.path("safe_to_stop").asBoolean()));
        }
        return new ClusterStatus(json.path("leader").asInt(), json.path("term").asLong(), List.copyOf(members));
    }

    public Optional<Entry> member(int id) {
        return members.stream()
                .filter(member -> member.id() == id && !member.role().equals("not_a_member"))
                .findFirst();
    }

    public boolean isReadyVoter(int id) {
        return member(id).filter(member -> member.votes() && member.ready()).isPresent();
    }
}
