package io.millrace.sim;

import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.utils.Utils;

/**
 * A record as an application gets it.
 *
 * @param value null for a tombstone
 */
record Seen(long offset, long timestamp, String key, String value) {
    static Seen of(long offset, long timestamp, Record record) {
        return new Seen(
                offset,
                timestamp,
                Utils.utf8(record.key()),
                record.hasValue() ? Utils.utf8(record.value()).strip() : null);
    }
}
