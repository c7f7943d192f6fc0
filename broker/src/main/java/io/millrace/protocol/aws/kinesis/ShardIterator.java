package io.millrace.protocol.aws.kinesis;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.protocol.aws.AwsException;
import java.util.Base64;

/**
 * A place in a shard. It says all that any node needs to go on from there, and grants no right to.
 *
 * @param notBeforeMillis records are passed over until one has this time or a later
 */
record ShardIterator(long streamId, int shard, long offset, long notBeforeMillis) {
    static final long ANY_TIME = Long.MIN_VALUE;

    private static final int VERSION = 1;
    private static final long LIFE_MILLIS = 300_000;

    static ShardIterator parse(String text, long nowMillis) {
        try {
            Decoder in = new Decoder(Base64.getDecoder().decode(text));
            boolean isKnown = in.count() == VERSION;
            ShardIterator iterator = new ShardIterator(in.number(), in.count(), in.number(), in.signed());
            long issuedMillis = in.number();
            if (!isKnown || in.hasMore() || iterator.streamId <= 0 || iterator.offset < 0) {
                throw malformed();
            }
            if (issuedMillis < nowMillis - LIFE_MILLIS) {
                throw new AwsException(
                        400, "ExpiredIteratorException", "The iterator has expired, as each does after 5 minutes.");
            }
            return iterator;
        } catch (IllegalArgumentException | MalformedException e) {
            throw malformed();
        }
    }

    PartitionRef partition() {
        return new PartitionRef(StreamRef.withId(streamId), shard);
    }

    String issue(long nowMillis) {
        Encoder out =
                new Encoder().number(VERSION).number(streamId).number(shard).number(offset);
        return Base64.getEncoder()
                .encodeToString(out.signed(notBeforeMillis).number(nowMillis).toArray());
    }

    private static AwsException malformed() {
        return KinesisErrors.invalid("Invalid ShardIterator.");
    }
}
