package io.millrace.protocol.kafka;

import static java.util.Objects.requireNonNull;

import io.millrace.node.Link;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gathers one connection's bytes into whole requests. It checks a request's size before it keeps any of it. */
final class RequestReader {
    /** A larger request waits until the node has memory for it. */
    private static final int UNRESERVED_BYTES = 64 << 10;

    private static final int PREFIX_BYTES = Integer.BYTES + Short.BYTES;
    private static final int MIN_REQUEST_BYTES = 8;

    private final ByteBufAllocator allocator;
    private final int maxProduceBytes;
    private final ArrayDeque<ByteBuf> input = new ArrayDeque<>();
    private final ByteBuf prefix = Unpooled.buffer(PREFIX_BYTES, PREFIX_BYTES);
    private @Nullable ByteBuf request;
    private long reservedBytes;

    RequestReader(ByteBufAllocator allocator, int maxProduceBytes) {
        this.allocator = allocator;
        this.maxProduceBytes = maxProduceBytes;
    }

    void add(ByteBuf bytes) {
        input.add(bytes);
    }

    /** The API key of the next request, or -1 until it has come. */
    int nextKey() {
        return fill(prefix) ? prefix.getUnsignedShort(Integer.BYTES) : -1;
    }

    /** The same as {@link #peek} for a client that has not logged in, which gets no reserved memory. */
    @Nullable
    ByteBuf peekSmall(boolean isBareToken) {
        if (request == null) {
            if (!fill(prefix)) {
                return null;
            }
            int size = checkedSize(isBareToken ? Short.BYTES : MIN_REQUEST_BYTES, UNRESERVED_BYTES);
            request = allocator.directBuffer(size, size).writeShort(prefix.getShort(Integer.BYTES));
        }
        return fill(request) ? request : null;
    }

    /** The next request without its size, once it is whole. It stays the next until {@link #finish}. */
    @Nullable
    ByteBuf peek(Supplier<Link> link) {
        if (request == null) {
            if (!fill(prefix)) {
                return null;
            }
            int size = checkedSize(MIN_REQUEST_BYTES, nextKey() == 0 ? maxProduceBytes : maxProduceBytes / 4);
            if (size > UNRESERVED_BYTES) {
                if (!link.get().reserve(size, false)) {
                    return null;
                }
                reservedBytes = size;
            }
            request = allocator.directBuffer(size, size).writeShort(prefix.getShort(Integer.BYTES));
        }
        return fill(request) ? request : null;
    }

    /** Call it after submitting whatever now holds the request's content. */
    void finish(Link link) {
        link.release(reservedBytes);
        reservedBytes = 0;
        finishSmall();
    }

    void finishSmall() {
        prefix.clear();
        requireNonNull(request).release();
        request = null;
    }

    /** Whether it has used up all its input. Reading on while a whole request waits lets us see the client leave. */
    boolean wantsInput() {
        return input.isEmpty();
    }

    boolean holdsMemoryForMissingBytes() {
        return reservedBytes > 0 && request != null && request.isWritable();
    }

    boolean hasWholeRequest() {
        return !input.isEmpty() || (request != null && !request.isWritable());
    }

    void release() {
        input.forEach(ByteBuf::release);
        input.clear();
        if (request != null) {
            request.release();
            request = null;
        }
    }

    private int checkedSize(int min, int max) {
        int size = prefix.getInt(0);
        if (size < min || size > max) {
            throw new BadRequestException("it sent a request of " + size + " bytes, and the limit is " + max
                    + "; or it does not speak Kafka without TLS");
        }
        return size;
    }

    private boolean fill(ByteBuf target) {
        while (target.isWritable() && !input.isEmpty()) {
            ByteBuf first = input.getFirst();
            target.writeBytes(first, Math.min(first.readableBytes(), target.writableBytes()));
            if (!first.isReadable()) {
                input.removeFirst().release();
            }
        }
        return !target.isWritable();
    }
}
