package io.millrace.tls;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.function.Consumer;

/** Hands sockets to a front end as they are, and tells the log of a client that expects TLS there. */
@ChannelHandler.Sharable
public final class PlainPort extends ChannelInboundHandlerAdapter implements Consumer<Channel> {
    /** A handshake record of version 3. None of our protocols begins so. */
    private static final short CLIENT_HELLO = 0x1603;

    private final Consumer<Channel> frontEnd;
    private final Complaint mistaken;

    public PlainPort(String protocol, Consumer<Channel> frontEnd) {
        this.frontEnd = frontEnd;
        this.mistaken = new Complaint("plain " + protocol + " port");
    }

    @Override
    public void accept(Channel socket) {
        socket.pipeline().addLast(this);
        frontEnd.accept(socket);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf first = (ByteBuf) message;
        if (first.readableBytes() >= Short.BYTES && first.getShort(first.readerIndex()) == CLIENT_HELLO) {
            first.release();
            mistaken.about(context.channel(), context.channel().remoteAddress(), "it began a TLS handshake");
            var unused = context.close();
        } else {
            context.pipeline().remove(this);
            context.fireChannelRead(first);
        }
    }
}
