package io.millrace.protocol.aws.sqs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** A RedriveAllowPolicy: the queues that may name this one in their redrive policies. */
record RedrivePermission(boolean allowsAll, List<String> sourceArns) {
    private static final int MAX_SOURCES = 10;

    static RedrivePermission read(String json) {
        QueueAttribute attribute = QueueAttribute.REDRIVE_ALLOW_POLICY;
        ObjectNode policy = Documents.read(attribute, json);
        String permission = policy.path("redrivePermission").asText();
        if (!List.of("allowAll", "denyAll", "byQueue").contains(permission)) {
            throw attribute.invalid("redrivePermission must be allowAll, denyAll or byQueue.");
        }
        List<String> sources = new ArrayList<>();
        policy.path("sourceQueueArns").forEach(arn -> sources.add(arn.asText()));
        if (sources.isEmpty() == permission.equals("byQueue") || sources.size() > MAX_SOURCES) {
            throw attribute.invalid("sourceQueueArns goes with byQueue, and lists 1 to " + MAX_SOURCES + " queues.");
        }
        return new RedrivePermission(permission.equals("allowAll"), sources);
    }

    boolean allows(String arn) {
        return allowsAll || sourceArns.contains(arn);
    }
}
