package io.millrace.protocol.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.admin.FakeCluster;
import io.millrace.node.Authenticator;
import io.millrace.server.SteppedNode;
import io.millrace.server.TestServer;
import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.utils.Utils;

/** The real front end over a {@link SteppedNode}, with sockets that move only when they are told to. */
final class SteppedKafka implements AutoCloseable {
    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true, true);
    private final List<Socket> sockets = new ArrayList<>();
    private final SteppedNode node;
    private final KafkaServer server;

    SteppedKafka(Path folder, Map<String, String> settings) {
        node = new SteppedNode(folder, settings);
        server = new KafkaServer(
                node.kafkaSettings(),
                node.node(),
                Authenticator.only("guest", "guest"),
                new FakeCluster(),
                new EmbeddedChannel().eventLoop());
    }

    SteppedNode node() {
        return node;
    }

    Socket connect() {
        return connect(Duration.ZERO);
    }

    /** The socket's clock moves on by this much for each buffer that the server takes, as if its work took that long. */
    Socket connect(Duration perBuffer) {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.freezeTime();
        socket.config().setAllocator(new AbstractByteBufAllocator(true) {
            @Override
            public boolean isDirectBufferPooled() {
                return false;
            }

            @Override
            protected ByteBuf newHeapBuffer(int capacity, int maxCapacity) {
                return allocator.heapBuffer(capacity, maxCapacity);
            }

            @Override
            protected ByteBuf newDirectBuffer(int capacity, int maxCapacity) {
                socket.advanceTimeBy(perBuffer.toNanos(), TimeUnit.NANOSECONDS);
                return allocator.directBuffer(capacity, maxCapacity);
            }
        });
        server.accept(socket, "PLAINTEXT", false);
        return socket;
    }

    /** On a connection of its own. */
    AbstractResponse ask(ApiMessage request, int version) {
        Socket socket = connect();
        socket.send(Wire.frame(request, version));
        settle();
        socket.hangUp();
        return Wire.response(
                ApiKeys.forId(request.apiKey()), version, socket.responses().get(0));
    }

    void settle() {
        do {
            sockets.forEach(Socket::runPendingTasks);
        } while (node.step() || sockets.stream().anyMatch(Socket::hasPendingTasks));
        sockets.removeIf(socket -> !socket.isOpen());
    }

    void pass(Duration time) {
        for (long left = time.toSeconds(); left > 0; left--) {
            sockets.forEach(socket -> socket.advanceTimeBy(1, TimeUnit.SECONDS));
            node.pass(Duration.ofSeconds(1));
            settle();
        }
    }

    long bufferBytes() {
        return allocator.metric().usedDirectMemory() + allocator.metric().usedHeapMemory();
    }

    void requireNoMemoryHeld() {
        settle();
        assertThat(bufferBytes()).as("bytes in buffers").isZero();
        assertThat(node.hasReservations()).as("whether memory is reserved").isFalse();
    }

    @Override
    public void close() {
        sockets.forEach(Socket::hangUp);
        node.close();
    }

    /** The server's end of a connection, and what a client can do to it. */
    final class Socket extends EmbeddedChannel {
        private final ByteArrayOutputStream received = new ByteArrayOutputStream();
        private boolean reads = true;

        void send(byte[] bytes) {
            writeInbound(allocator.buffer(bytes.length).writeBytes(bytes));
        }

        void stopSending() {
            pipeline().fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
        }

        void stopReading() {
            reads = false;
        }

        void hangUp() {
            var unused = pipeline().close();
        }

        /** All so far, each of which must be whole. */
        List<byte[]> responses() {
            List<byte[]> responses = new ArrayList<>();
            for (ByteBuffer in = ByteBuffer.wrap(received.toByteArray()); in.hasRemaining(); ) {
                responses.add(Utils.getNullableSizePrefixedArray(in));
            }
            return responses;
        }

        @Override
        protected void doWrite(ChannelOutboundBuffer out) {
            while (reads && out.current() instanceof ByteBuf bytes) {
                received.writeBytes(ByteBufUtil.getBytes(bytes));
                out.remove();
            }
        }

        @Override
        protected SocketAddress localAddress0() {
            return new InetSocketAddress(TestServer.address(), 9092);
        }

        @Override
        protected SocketAddress remoteAddress0() {
            return new InetSocketAddress(TestServer.address(), 1);
        }
    }
}
