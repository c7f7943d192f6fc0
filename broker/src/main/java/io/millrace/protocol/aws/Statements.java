package io.millrace.protocol.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Edits the statements of a queue's or a topic's access policy in place. */
public final class Statements {
    private static final String FIELD = "Statement";

    private final ArrayNode list;
    private final String service;
    private final String arn;

    /** A policy may have its one statement without a list. It gets one here. */
    public Statements(ObjectNode policy, String service, String arn) {
        this.service = service;
        this.arn = arn;
        JsonNode present = policy.path(FIELD);
        list = present instanceof ArrayNode several ? several : policy.putArray(FIELD);
        if (present.isObject()) {
            list.add(present);
        }
    }

    /** Without statements. */
    public static ObjectNode newPolicy(String id) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("Version", "2008-10-17")
                .put("Id", id);
    }

    public boolean isEmpty() {
        return list.isEmpty();
    }

    /** Returns false, and adds nothing, if one has this label already. */
    public boolean share(AwsSettings settings, String label, List<String> accounts, List<String> actions) {
        if (positionOf(label) >= 0) {
            return false;
        }
        allow(
                label,
                accounts.stream()
                        .map(account -> "arn:" + settings.partition() + ":iam::" + account + ":root")
                        .toList(),
                actions);
        return true;
    }

    /** Returns the new statement. */
    public ObjectNode allow(String label, List<String> principals, List<String> actions) {
        ObjectNode statement = list.addObject().put("Sid", label).put("Effect", "Allow");
        putOneOrMany(statement.putObject("Principal"), "AWS", principals);
        putOneOrMany(
                statement,
                "Action",
                actions.stream()
                        .map(action -> service.toUpperCase(Locale.ROOT) + ":" + action)
                        .toList());
        return statement.put("Resource", arn);
    }

    /** Returns false if none has this label. */
    public boolean remove(String label) {
        return list.remove(positionOf(label)) != null;
    }

    private int positionOf(String label) {
        return IntStream.range(0, list.size())
                .filter(position -> list.path(position).path("Sid").asText().equals(label))
                .findFirst()
                .orElse(-1);
    }

    private static void putOneOrMany(ObjectNode holder, String name, List<String> values) {
        if (values.size() == 1) {
            holder.put(name, values.get(0));
        } else {
            values.forEach(holder.putArray(name)::add);
        }
    }
}
