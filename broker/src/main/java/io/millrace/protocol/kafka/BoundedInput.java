package io.millrace.protocol.kafka;

import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ByteBufferAccessor;

/** Limits the fields of a request. A few bytes can stand for a whole object, so its size alone would not bound its memory. */
final class BoundedInput extends ByteBufferAccessor {
    private static final int MAX_FIELDS = 1_000_000;

    private int fieldsLeft = MAX_FIELDS;

    BoundedInput(ByteBuffer request) {
        super(request);
    }

    /** The library checks each array's length against this before it allocates. */
    @Override
    public int remaining() {
        return Math.min(super.remaining(), fieldsLeft);
    }

    @Override
    public short readShort() {
        count();
        return super.readShort();
    }

    @Override
    public int readInt() {
        count();
        return super.readInt();
    }

    @Override
    public int readUnsignedVarint() {
        count();
        return super.readUnsignedVarint();
    }

    private void count() {
        if (--fieldsLeft < 0) {
            throw new BadRequestException("it sent a request of more than " + MAX_FIELDS + " fields");
        }
    }
}
