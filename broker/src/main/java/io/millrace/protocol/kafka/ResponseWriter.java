package io.millrace.protocol.kafka;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.nio.ByteBuffer;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageSizeAccumulator;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.ResponseHeader;

/** Encodes one response around its records, which reach the socket without a copy. */
final class ResponseWriter extends ByteBufferAccessor {
    private final Channel socket;
    private final ByteBuf fields;
    private int sentBytes;

    private ResponseWriter(Channel socket, ByteBuf fields) {
        super(fields.nioBuffer(0, fields.capacity()));
        this.socket = socket;
        this.fields = fields;
    }

    /** Does not flush. */
    static ChannelFuture write(Channel socket, ResponseHeader header, ApiMessage response, short version) {
        ObjectSerializationCache cache = new ObjectSerializationCache();
        MessageSizeAccumulator size = new MessageSizeAccumulator();
        header.data().addSize(size, cache, header.headerVersion());
        response.addSize(size, cache, version);
        int capacity = Integer.BYTES + size.sizeExcludingZeroCopy();
        ByteBuf fields = socket.alloc().directBuffer(capacity, capacity);
        try {
            ResponseWriter writer = new ResponseWriter(socket, fields);
            writer.writeInt(size.totalSize());
            header.data().write(writer, cache, header.headerVersion());
            response.write(writer, cache, version);
            return writer.sendFields();
        } finally {
            fields.release();
        }
    }

    @Override
    public void writeRecords(BaseRecords records) {
        writeByteBuffer(((MemoryRecords) records).buffer());
    }

    @Override
    public void writeByteBuffer(ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            var unused = sendFields();
            unused = socket.write(Unpooled.wrappedBuffer(bytes.slice()), socket.voidPromise());
        }
    }

    private ChannelFuture sendFields() {
        int from = sentBytes;
        sentBytes = buffer().position();
        return socket.write(fields.retainedSlice(from, sentBytes - from));
    }
}
