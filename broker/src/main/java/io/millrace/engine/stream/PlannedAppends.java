package io.millrace.engine.stream;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.codec.MalformedException;
import io.millrace.message.Envelope;
import io.millrace.message.ExpectedOffset;
import io.millrace.message.Value;
import java.util.HashMap;
import java.util.Map;

/** The messages that one command is about to put into streams, so that their offsets are known before anything changes. */
public final class PlannedAppends {
    private final Map<Long, Long> countsByPartition = new HashMap<>();

    /** Refuses a message that would not get the offset that it expects. */
    public void add(Stream stream, Envelope envelope) {
        Partition partition = stream.partitionFor(envelope);
        long offset = partition.end() + countsByPartition.merge(partition.id(), 1L, Long::sum) - 1;
        Value expected = envelope.sent().headers().get(ExpectedOffset.HEADER);
        try {
            if (expected != null) {
                partition.requireOffset(ExpectedOffset.parse(expected.toString()), offset, PRECONDITION_FAILED);
            }
        } catch (MalformedException e) {
            throw PRECONDITION_FAILED.because(String.valueOf(e.getMessage()));
        }
    }
}
