package io.millrace.protocol.kafka.api;

import static org.apache.kafka.common.acl.AclOperation.ALTER;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.CLUSTER_ACTION;
import static org.apache.kafka.common.acl.AclOperation.CREATE;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.IDEMPOTENT_WRITE;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;

import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.access.Tag;
import io.millrace.node.access.Rights;
import java.util.Arrays;
import org.apache.kafka.common.acl.AclOperation;

/** What a client may do with each kind of thing, in the bit fields in which Kafka reports it. */
public final class Operations {
    private Operations() {}

    public static int onTopic(Rights rights, String name) {
        return bits(rights.hasAny(name), DESCRIBE, DESCRIBE_CONFIGS)
                | bits(rights.has(Right.READ, name), READ)
                | bits(rights.has(Right.WRITE, name), WRITE)
                | bits(rights.has(Right.CONFIGURE, name), CREATE, DELETE, ALTER, ALTER_CONFIGS);
    }

    public static int onGroup(ApiCall call, String name, boolean isWanted) {
        Rights rights = call.rights();
        return !isWanted
                ? Integer.MIN_VALUE
                : bits(rights.hasAny(name), DESCRIBE, DESCRIBE_CONFIGS)
                        | bits(rights.has(Right.READ, name), READ)
                        | bits(rights.has(Right.CONFIGURE, name), DELETE, ALTER_CONFIGS);
    }

    public static int onCluster(Rights rights) {
        return bits(true, DESCRIBE, DESCRIBE_CONFIGS, IDEMPOTENT_WRITE)
                | bits(rights.hasForAll(Right.CONFIGURE), CREATE)
                | bits(rights.has(Tag.POLICYMAKER), ALTER_CONFIGS)
                | bits(rights.has(Tag.ADMINISTRATOR), ALTER, CLUSTER_ACTION);
    }

    private static int bits(boolean allowed, AclOperation... operations) {
        return allowed
                ? Arrays.stream(operations)
                        .mapToInt(operation -> 1 << operation.code())
                        .sum()
                : 0;
    }
}
