package io.millrace.protocol.kafka.api;

import io.millrace.codec.Mixer;
import io.millrace.engine.command.stream.StreamRef;
import org.apache.kafka.common.Uuid;

/** Kafka's ids. A topic's is the cluster's identity with the stream's id, so none from another cluster can pass. */
public record Ids(long identity) {
    private static final long NO_STREAM = -1;

    public String cluster() {
        return new Uuid(identity, Mixer.mix(identity)).toString();
    }

    public Uuid topic(long streamId) {
        return new Uuid(identity, streamId);
    }

    public StreamRef stream(Uuid topicId) {
        boolean ours = topicId.getMostSignificantBits() == identity && topicId.getLeastSignificantBits() > 0;
        return StreamRef.withId(ours ? topicId.getLeastSignificantBits() : NO_STREAM);
    }
}
