package io.millrace.protocol.aws;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Gathers one connection's requests, each whole. After one that it refuses, it drops all input. */
final class RequestReader {
    /** The largest message, in the most wasteful encoding that a client has reason to use. */
    private static final int MAX_BODY_BYTES = (4 << 20) + (128 << 10);

    /** The most records that one request may put, in Base64. */
    private static final int MAX_KINESIS_BODY_BYTES = 15 << 20;

    private static final int MAX_LINE_BYTES = 32 << 10;
    static final int MAX_HEADER_BYTES = 16 << 10;
    private static final int MAX_CHUNK_BYTES = 64 << 10;
    private static final byte[] NO_BYTES = {};

    /** A whole request, or else the error that ends the connection. */
    record Arrival(
            @Nullable HttpRequest head,
            byte[] body,
            @Nullable AwsException error) {}

    private final ArrayDeque<Arrival> arrivals = new ArrayDeque<>(2);
    private @Nullable HttpRequest head;
    private byte[] body = NO_BYTES;
    private int size;
    private int maxBytes;
    private int expectedBytes;
    private boolean partial;
    private boolean ended;

    /** The handler whose output goes to {@link #add}. */
    HttpRequestDecoder decoder() {
        HttpDecoderConfig limits = new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_LINE_BYTES)
                .setMaxHeaderSize(MAX_HEADER_BYTES)
                .setMaxChunkSize(MAX_CHUNK_BYTES);
        return new HttpRequestDecoder(limits) {
            @Override
            public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
                partial = !ended;
                super.channelRead(context, bytes);
            }
        };
    }

    void add(HttpObject piece) {
        if (ended) {
            return;
        }
        if (piece.decoderResult().isFailure()) {
            refuse(malformed(piece.decoderResult().cause()));
        } else if (piece instanceof HttpRequest request) {
            begin(request);
        }
        // Over HTTP/2, a request without a body is one piece of both kinds.
        if (piece instanceof HttpContent content && head != null) {
            append(content);
        }
    }

    @Nullable
    Arrival poll() {
        return arrivals.poll();
    }

    boolean hasArrivals() {
        return !arrivals.isEmpty();
    }

    /** Whether some of a request has come, and not all. */
    boolean isPartial() {
        return partial;
    }

    /** Of the request whose body is being gathered. */
    HttpRequest head() {
        return requireNonNull(head);
    }

    /** How large the body that is being gathered may become. */
    int expectedBytes() {
        return expectedBytes;
    }

    void refuse(AwsException error) {
        arrivals.add(new Arrival(head, NO_BYTES, error));
        end();
    }

    void end() {
        ended = true;
        reset();
    }

    private void begin(HttpRequest request) {
        head = request;
        maxBytes = Dispatcher.isForKinesis(request) ? MAX_KINESIS_BODY_BYTES : MAX_BODY_BYTES;
        partial = true;
        long length = HttpUtil.getContentLength(request, 0L);
        if (length > maxBytes) {
            refuse(tooLarge());
        } else {
            expectedBytes = HttpUtil.isTransferEncodingChunked(request) ? maxBytes : (int) length;
        }
    }

    private void append(HttpContent content) {
        ByteBuf bytes = content.content();
        int needed = size + bytes.readableBytes();
        if (needed > maxBytes) {
            refuse(tooLarge());
            return;
        }
        if (needed > body.length) {
            // It grows with what has come, not with what was announced.
            body = Arrays.copyOf(body, Math.max(needed, Math.min(2 * size, expectedBytes)));
        }
        bytes.readBytes(body, size, needed - size);
        size = needed;
        if (content instanceof LastHttpContent) {
            arrivals.add(new Arrival(head, size == body.length ? body : Arrays.copyOf(body, size), null));
            reset();
        }
    }

    private void reset() {
        head = null;
        body = NO_BYTES;
        size = 0;
        expectedBytes = 0;
        partial = false;
    }

    private AwsException tooLarge() {
        return new AwsException(413, "RequestEntityTooLarge", "A body may have " + maxBytes + " bytes.");
    }

    private static AwsException malformed(Throwable cause) {
        if (cause instanceof TooLongHttpLineException) {
            return new AwsException(414, "RequestUriTooLong", "A line may have " + MAX_LINE_BYTES + " bytes.");
        }
        if (cause instanceof TooLongHttpHeaderException) {
            return new AwsException(431, "RequestHeadersTooLarge", "Headers may have " + MAX_HEADER_BYTES + " bytes.");
        }
        return new AwsException(400, "MalformedHttpRequestException", "The request is not well-formed HTTP/1.1.");
    }
}
