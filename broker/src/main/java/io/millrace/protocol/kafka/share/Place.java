package io.millrace.protocol.kafka.share;

import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.protocol.kafka.api.Ids;
import org.apache.kafka.common.Uuid;

/** A partition as a request names it. It need not exist. */
record Place(Uuid topic, int index) {
    PartitionRef ref(Ids ids) {
        return new PartitionRef(ids.stream(topic), index);
    }

    PartitionId id(Ids ids) {
        return new PartitionId(ids.stream(topic).id(), index);
    }
}
