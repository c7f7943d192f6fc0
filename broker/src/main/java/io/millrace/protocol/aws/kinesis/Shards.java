package io.millrace.protocol.aws.kinesis;

import io.millrace.engine.view.StreamView;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** How a stream's partitions look as shards: their ids, their equal ranges of hash keys, and their sequence numbers. */
record Shards(long streamId, int count) {
    static final BigInteger HASH_KEYS = BigInteger.ONE.shiftLeft(128);

    private static final String ID_PREFIX = "shardId-";
    private static final String RECORD = "1";
    private static final Pattern ID = Pattern.compile(ID_PREFIX + "000[0-9]{9}");
    private static final Pattern OFFSET = Pattern.compile("[0-9]{18}");

    static Shards of(StreamView stream) {
        return new Shards(stream.id(), stream.partitions().size());
    }

    static String id(int shard) {
        return ID_PREFIX + padded(shard, 12);
    }

    /** -1 unless it is an id. */
    static int index(String id) {
        return ID.matcher(id).matches() ? Integer.parseInt(id.substring(ID_PREFIX.length())) : -1;
    }

    BigInteger firstHashKey(int shard) {
        return shard == count ? HASH_KEYS : width().multiply(BigInteger.valueOf(shard));
    }

    BigInteger lastHashKey(int shard) {
        return firstHashKey(shard + 1).subtract(BigInteger.ONE);
    }

    int shardOf(BigInteger hashKey) {
        return Math.min(count - 1, hashKey.divide(width()).intValueExact());
    }

    /** All have one length, so they sort as text too. A later stream of the same name has others. */
    String sequenceNumber(int shard, long offset) {
        return prefix(shard) + RECORD + padded(offset, 18);
    }

    /** It is below that of any record, so that reading after it misses none. */
    String startingNumber(int shard) {
        return prefix(shard) + "0".repeat(19);
    }

    /** -1 for the starting number. */
    long offsetOf(int shard, String sequenceNumber) {
        if (sequenceNumber.equals(startingNumber(shard))) {
            return -1;
        }
        String prefix = prefix(shard) + RECORD;
        String offset = sequenceNumber.startsWith(prefix) ? sequenceNumber.substring(prefix.length()) : "";
        if (!OFFSET.matcher(offset).matches()) {
            throw KinesisErrors.invalid("StartingSequenceNumber " + sequenceNumber + " did not come from " + id(shard)
                    + " of this stream.");
        }
        return Long.parseLong(offset);
    }

    private BigInteger width() {
        return HASH_KEYS.divide(BigInteger.valueOf(count));
    }

    private String prefix(int shard) {
        return "1" + padded(streamId, 19) + padded(shard, 9);
    }

    private static String padded(long number, int digits) {
        String text = Long.toString(number);
        return "0".repeat(digits - text.length()) + text;
    }
}
