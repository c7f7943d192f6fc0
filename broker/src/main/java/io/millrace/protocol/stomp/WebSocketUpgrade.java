package io.millrace.protocol.stomp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Printable;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands before a connection until its first byte shows plain STOMP, or its HTTP request has been answered. */
final class WebSocketUpgrade extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(WebSocketUpgrade.class);
    private static final String KEY_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    private static final List<String> SUBPROTOCOLS = List.of("v12.stomp", "v11.stomp", "v10.stomp", "stomp");

    private final Origins origins;
    private final Runnable onUpgrade;

    WebSocketUpgrade(Origins origins, Runnable onUpgrade) {
        this.origins = origins;
        this.onUpgrade = onUpgrade;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf first = (ByteBuf) message;
        // No command of STOMP starts as GET does.
        if (first.isReadable() && first.getByte(first.readerIndex()) == 'G') {
            context.pipeline()
                    .addAfter(context.name(), null, new Answerer())
                    .addAfter(context.name(), null, new HttpRequestDecoder());
        }
        context.fireChannelRead(first);
        context.pipeline().remove(this);
    }

    private final class Answerer extends ChannelInboundHandlerAdapter {
        private @Nullable HttpRequest request;
        private boolean refused;

        @Override
        public void channelRead(ChannelHandlerContext context, Object part) {
            ReferenceCountUtil.release(part);
            request = part instanceof HttpRequest head ? head : request;
            if (!refused
                    && request != null
                    && (part instanceof LastHttpContent
                            || request.decoderResult().isFailure())) {
                answer(context, request);
            }
        }

        private void answer(ChannelHandlerContext context, HttpRequest whole) {
            HttpHeaders headers = whole.headers();
            String key = headers.get(HttpHeaderNames.SEC_WEBSOCKET_KEY);
            if (whole.decoderResult().isFailure()
                    || key == null
                    || !headers.containsValue(HttpHeaderNames.UPGRADE, "websocket", true)
                    || !"13".equals(headers.get(HttpHeaderNames.SEC_WEBSOCKET_VERSION))) {
                refuse(
                        context,
                        HttpResponseStatus.BAD_REQUEST,
                        "this port serves STOMP, over TCP or a WebSocket of version 13");
            } else if (!origins.admit(headers)) {
                refuse(
                        context,
                        HttpResponseStatus.FORBIDDEN,
                        "pages of " + headers.get(HttpHeaderNames.ORIGIN)
                                + " may not connect; add that to the setting stomp.origins");
            } else {
                String subprotocol = SUBPROTOCOLS.stream()
                        .filter(name -> headers.containsValue(HttpHeaderNames.SEC_WEBSOCKET_PROTOCOL, name, false))
                        .findFirst()
                        .map(name -> "Sec-WebSocket-Protocol: " + name + "\r\n")
                        .orElse("");
                var unused = context.writeAndFlush(response(
                        HttpResponseStatus.SWITCHING_PROTOCOLS,
                        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: " + accept(key) + "\r\n"
                                + subprotocol,
                        ""));
                onUpgrade.run();
                context.pipeline().remove(this).remove(HttpRequestDecoder.class);
            }
        }

        private void refuse(ChannelHandlerContext context, HttpResponseStatus status, String why) {
            refused = true;
            LOG.warn("Closing {}: {}", context.channel().remoteAddress(), Printable.of(why));
            String headers =
                    "Connection: close\r\nContent-Type: text/plain\r\nX-Content-Type-Options: nosniff\r\nSec-WebSocket-Version: 13\r\n";
            var unused = context.writeAndFlush(response(status, headers, why + "\n"))
                    .addListener(ChannelFutureListener.CLOSE);
        }
    }

    private static ByteBuf response(HttpResponseStatus status, String headers, String body) {
        return Unpooled.copiedBuffer("HTTP/1.1 " + status + "\r\n" + headers + "\r\n" + body, UTF_8);
    }

    private static String accept(String key) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-1").digest((key + KEY_SUFFIX).getBytes(US_ASCII)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-1", e);
        }
    }
}
