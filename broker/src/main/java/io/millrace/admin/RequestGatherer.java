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
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private @Nullable HttpRequest head;

    RequestGatherer(HttpLimits limits) {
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

    private void begin(ChannelHandlerContext context, HttpRequest request) {
        head = request;
        body.reset();
        if (HttpUtil.getContentLength(request, 0L) > limits.maxBodyBytes()) {
            refuse(context, bodyTooLarge());
        } else if (HttpUtil.is100ContinueExpected(request)) {
            context.fireUserEventTriggered(Event.CONTINUE_EXPECTED);
        }
    }

    private void append(ChannelHandlerContext context, HttpRequest request, HttpContent content) {
        if (content.content().readableBytes() > limits.maxBodyBytes() - body.size()) {
            refuse(context, bodyTooLarge());
            return;
        }
        body.writeBytes(ByteBufUtil.getBytes(content.content()));
        if (content instanceof LastHttpContent) {
            head = null;
            context.fireChannelRead(new Request(request, body.toByteArray()));
        }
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
                HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "a body may have " + limits.maxBodyBytes() + " bytes");
    }
}
