package io.millrace.message;

/** Kafka's record batches as messages. The body is the batch as it arrived, and all that the broker adds is outside it. */
public final class Batches {
    private static final Envelope PRODUCERS_TIME = Envelope.bare(Format.KAFKA_BATCH, new byte[0]);
    private static final Envelope APPEND_TIME = Envelope.bare(Format.KAFKA_BATCH, new byte[] {1});

    private Batches() {}

    public static Message of(byte[] batch) {
        return new Message(PRODUCERS_TIME, new Body.InMemory(batch));
    }

    /** The same batch, whose records all count as made when it was appended. */
    public static Message withAppendTime(Message batch) {
        return new Message(APPEND_TIME, batch.body());
    }

    public static boolean hasAppendTime(Message batch) {
        return batch.envelope().properties().length > 0;
    }
}
