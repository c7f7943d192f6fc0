package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.Collections;
import java.util.SortedMap;

/**
 * What the operator's settings say about all streams.
 *
 * @param defaults the settings of a stream that does not have its own, under the names of Kafka's topic settings
 * @param maxPartitions of all streams together
 * @param producerExpiryMillis how long a partition remembers the sequence numbers of a silent producer
 * @param transactorExpiryMillis how long an unused transactional id is kept
 * @param diskBudgetBytes the most that the streams that allow deletion keep together; 0 for no limit
 */
public record StreamRules(
        SortedMap<String, String> defaults,
        long maxPartitions,
        long producerExpiryMillis,
        long transactorExpiryMillis,
        long diskBudgetBytes) {
    public static final StreamRules STANDARD =
            new StreamRules(Collections.emptySortedMap(), 100_000, 86_400_000, 604_800_000, 0);

    public void write(Encoder out) {
        out.textMap(defaults)
                .number(maxPartitions)
                .number(producerExpiryMillis)
                .number(transactorExpiryMillis)
                .number(diskBudgetBytes);
    }

    public static StreamRules read(Decoder in) {
        return new StreamRules(in.textMap(), in.number(), in.number(), in.number(), in.number());
    }
}
