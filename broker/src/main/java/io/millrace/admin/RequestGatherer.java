package io.millrace.admin;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the decoder's pieces into a {@link Request}, or passes on the {@link Response} that refuses them. Netty's
 * aggregator would write its refusal itself, ahead of the answers to earlier requests.
 */
final class RequestGatherer extends SimpleChannelInboundHandler<HttpObject> {
    enum Event {
        /** The client waits for leave to send its body. */
        CONTINUE_EXPECTED
    }

    private final HttpLimits limits;
    private final Routes routes;
    private final Sender sender;
    private final Semaphore freeBodyBytes;
    private ByteArrayOutputStream body = new ByteArrayOutputStream();
    private int maxBodyBytes;

    /** Taken from the free bytes until the connection ends, which it does after the answer to a large request. */
    private int heldBytes;

    private @Nullable HttpRequest head;

    RequestGatherer(HttpLimits limits, Routes routes, Sender sender, Semaphore freeBodyBytes) {
        this.routes = routes;
        this.sender = sender;
        this.freeBodyBytes = freeBodyBytes;
        this.limits = limits;
    }

    static HttpRequestDecoder decoder(HttpLimits limits) {
        return new HttpRequestDecoder(new HttpDecoderConfig()
                .setMaxInitialLineLength(limits.maxLineBytes())
                .setMaxHeaderSize(limits.maxHeaderBytes()));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject piece) {
        if (piece.decoderResult().isFailure()) {
            refuse(context, malformed(piece.decoderResult().cause()));
        } else if (piece instanceof HttpRequest request) {
            begin(context, request);
        } else if (piece instanceof HttpContent content && head != null) {
            append(context, head, content);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        freeBodyBytes.release(heldBytes);
        heldBytes = 0;
        head = null;
        context.fireChannelInactive();
    }

    private void begin(ChannelHandlerContext context, HttpRequest request) {
        head = request;
        body.reset();
        maxBodyBytes = Math.max(limits.maxBodyBytes(), routes.maxBodyBytes(request));
        if (HttpUtil.getContentLength(request, 0L) > maxBodyBytes) {
            refuse(context, bodyTooLarge());
        } else if (HttpUtil.is100ContinueExpected(request)) {
            context.fireUserEventTriggered(Event.CONTINUE_EXPECTED);
        }
    }

    private void append(ChannelHandlerContext context, HttpRequest request, HttpContent content) {
        int bytes = content.content().readableBytes();
        if (bytes > maxBodyBytes - body.size()) {
            refuse(context, bodyTooLarge());
            return;
        }
        if (body.size() + bytes > limits.maxBodyBytes()) {
            if (!freeBodyBytes.tryAcquire(bytes)) {
                refuse(
                        context,
                        Response.error(
                                HttpResponseStatus.SERVICE_UNAVAILABLE, "too many large requests are under way"));
                return;
            }
            heldBytes += bytes;
            if (body.size() <= limits.maxBodyBytes()) {
                screen(context, request);
            }
        }
        body.writeBytes(ByteBufUtil.getBytes(content.content()));
        if (content instanceof LastHttpContent) {
            head = null;
            Request whole = new Request(request, body.toByteArray(), sender);
            body = new ByteArrayOutputStream();
            context.fireChannelRead(whole);
        }
    }

    /** Reads no more of a large body until it is known to come from a user who may send it. */
    @SuppressWarnings("ReferenceEquality") // The request may have ended meanwhile, and an equal one begun.
    private void screen(ChannelHandlerContext context, HttpRequest request) {
        HttpUtil.setKeepAlive(request, false);
        context.channel().config().setAutoRead(false);
        var unused = routes.screen(new Request(request, new byte[0], sender))
                .thenAcceptAsync(
                        refusal -> {
                            if (head == request) {
                                context.channel().config().setAutoRead(true);
                                refusal.ifPresent(response -> refuse(context, response));
                            }
                        },
                        context.executor());
    }

    private void refuse(ChannelHandlerContext context, Response refusal) {
        head = null;
        context.fireChannelRead(refusal);
    }

    private Response malformed(Throwable cause) {
        if (cause instanceof TooLongHttpLineException) {
            return Response.error(
                    HttpResponseStatus.REQUEST_URI_TOO_LONG, "a line may have " + limits.maxLineBytes() + " bytes");
        }
        if (cause instanceof TooLongHttpHeaderException) {
            return Response.error(
                    HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "the headers may have " + limits.maxHeaderBytes() + " bytes");
        }
        return Response.error(HttpResponseStatus.BAD_REQUEST, "the request is not well-formed HTTP/1.1");
    }

    private Response bodyTooLarge() {
        return Response.error(
                HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "a body may have " + maxBodyBytes + " bytes");
    }
}
