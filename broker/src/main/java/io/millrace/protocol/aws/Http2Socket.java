package io.millrace.protocol.aws;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamFrameToHttpObjectCodec;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.ReferenceCountUtil;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A socket that speaks HTTP/2. Each of its streams is served as a connection with one request. */
final class Http2Socket extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Http2Socket.class);
    private static final int MAX_STREAMS = 32;

    /** Netty renews it when half is used, and streams that wait for memory must not keep the others from that. */
    private static final int WINDOW_BYTES = 2 * MAX_STREAMS * Http2CodecUtil.DEFAULT_WINDOW_SIZE;

    /** Ends a stream that is not HTTP, and leaves the others. */
    private static final class BadStreams extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            close(context, cause);
        }
    }

    private Http2Socket() {}

    static void install(AwsServer server, Channel socket, Callers callers) {
        Http2Settings limits =
                new Http2Settings().maxConcurrentStreams(MAX_STREAMS).maxHeaderListSize(RequestReader.MAX_HEADER_BYTES);
        socket.pipeline()
                .addLast(
                        new IdleStateHandler(0, 0, AwsConnection.MAX_IDLE.toSeconds(), TimeUnit.SECONDS),
                        Http2FrameCodecBuilder.forServer()
                                .initialSettings(limits)
                                .gracefulShutdownTimeoutMillis(0)
                                .build(),
                        new Http2MultiplexHandler(new ChannelInitializer<>() {
                            @Override
                            protected void initChannel(Channel stream) {
                                stream.pipeline()
                                        .addLast(
                                                new Http2StreamFrameToHttpObjectCodec(true),
                                                new BadStreams(),
                                                new AwsConnection(server, stream, callers));
                            }
                        }),
                        new Http2Socket());
        var unused = socket.writeAndFlush(new DefaultHttp2WindowUpdateFrame(WINDOW_BYTES));
    }

    /** The codec has already answered the frames that belong to no stream. */
    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        ReferenceCountUtil.release(frame);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent || event instanceof ChannelInputShutdownEvent) {
            var unused = context.close();
        }
    }

    /** After a breach of the protocol the codec says why, and closes the socket itself. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (Http2CodecUtil.getEmbeddedHttp2Exception(cause) == null) {
            close(context, cause);
        }
    }

    private static void close(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing {}: {}", context.channel(), cause.toString());
        var unused = context.close();
    }
}
