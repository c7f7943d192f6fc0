package io.millrace.protocol.shared;

import io.millrace.protocol.amqp091.SteppedBroker;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.Consumer;

/** A client of a front end on a {@link SteppedBroker}. Its writes never finish, so a server that hangs up in order leaves it open. */
public final class SteppedSocket implements AutoCloseable {
    private final SteppedBroker broker;
    private final ByteArrayOutputStream answers = new ByteArrayOutputStream();
    private final EmbeddedChannel socket;

    public SteppedSocket(SteppedBroker broker, Consumer<Channel> server) {
        this.broker = broker;
        this.socket = new EmbeddedChannel(new ChannelInitializer<EmbeddedChannel>() {
            @Override
            protected void initChannel(EmbeddedChannel accepted) {
                accepted.freezeTime();
                accepted.pipeline().addLast(new ChannelOutboundHandlerAdapter() {
                    @Override
                    public void write(ChannelHandlerContext context, Object part, ChannelPromise never)
                            throws IOException {
                        ByteBuf bytes = (ByteBuf) part;
                        bytes.readBytes(answers, bytes.readableBytes()).release();
                    }
                });
                server.accept(accepted);
            }
        });
    }

    /** Returns what the server has written since the last call, once it has nothing left to do. */
    public byte[] exchange(byte[] bytes) {
        if (bytes.length > 0) {
            socket.writeInbound(Unpooled.copiedBuffer(bytes));
        }
        do {
            socket.runPendingTasks();
        } while (broker.work());
        byte[] written = answers.toByteArray();
        answers.reset();
        return written;
    }

    public boolean isOpen() {
        return socket.isOpen();
    }

    @Override
    public void close() {
        socket.finishAndReleaseAll();
        broker.work();
    }
}
