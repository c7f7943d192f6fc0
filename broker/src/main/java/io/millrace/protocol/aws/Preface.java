package io.millrace.protocol.aws;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/** Tells HTTP/2 from HTTP/1.1 by a client's first bytes, which are the same in clear text as after ALPN. Then it steps aside. */
final class Preface extends ByteToMessageDecoder {
    private static final String START = "PRI ";

    private final Runnable onHttp2;

    Preface(Runnable onHttp2) {
        this.onHttp2 = onHttp2;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        int seen = Math.min(START.length(), in.readableBytes());
        for (int i = 0; i < seen; i++) {
            if (in.getByte(in.readerIndex() + i) != START.charAt(i)) {
                context.pipeline().remove(this);
                return;
            }
        }
        if (seen == START.length()) {
            onHttp2.run();
            context.pipeline().remove(this);
        }
    }
}
