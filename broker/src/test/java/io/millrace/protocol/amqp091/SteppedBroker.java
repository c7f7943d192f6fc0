package io.millrace.protocol.amqp091;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Configure;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.journal.JournalFolder;
import io.millrace.journal.LocalJournal;
import io.millrace.node.Authenticator;
import io.millrace.node.Budgets;
import io.millrace.node.Node;
import io.millrace.node.NodeSettings;
import io.millrace.node.Platform;
import io.millrace.node.TimeSource;
import io.millrace.protocol.shared.Sockets;
import io.millrace.store.activity.ActivityLimits;
import io.millrace.store.disk.Disk;
import io.millrace.store.disk.LocalDisk;
import io.millrace.store.table.RocksTableFolder;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The real front end and node on the caller's thread, with a clock and a free disk space that the caller sets. */
public final class SteppedBroker implements AutoCloseable, TimeSource {
    static final long RESERVE_BYTES = 100 << 20;

    private final Node node;
    private final AmqpServer server;
    private long freeBytes = 10 * RESERVE_BYTES;
    private long nowMillis;

    public SteppedBroker(Path folder) {
        Disk disk = new LocalDisk(folder);
        Disk measured = (Disk) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Disk.class},
                (proxy, method, arguments) ->
                        method.getName().equals("freeBytes") ? (Object) freeBytes : method.invoke(disk, arguments));
        Platform platform = new Platform(
                measured,
                new RocksTableFolder(folder),
                (checkpointIndex, sizes, listener) -> new LocalJournal(
                        new JournalFolder(measured, sizes, Runnable::run, new Random(1)), 1, checkpointIndex),
                this,
                Runnable::run,
                Runnable::run,
                Runnable::run,
                new Random(1));
        Budgets budgets = Budgets.forMachine(256 << 20, 256 << 20, RESERVE_BYTES);
        node = new Node(
                platform,
                new NodeSettings(
                        1,
                        new Configure(List.of("/"), 0, 1_000_000, StreamRules.STANDARD),
                        Set.of(),
                        budgets,
                        ActivityLimits.OFF),
                () -> {});
        work();
        AmqpSettings settings = new AmqpSettings(
                "Millrace", "4.2.5", 60, 128 << 10, 2047, 100, 1 << 20, 1 << 20, Duration.ofSeconds(10));
        server = new AmqpServer(
                settings, node, Authenticator.only("guest", "guest"), new Sockets(settings.maxConnections()));
    }

    /** The node sees it at its next look at the disk, which this brings about. */
    void setFreeBytes(long bytes) {
        freeBytes = bytes;
        pass(Duration.ofSeconds(1));
    }

    public Node node() {
        return node;
    }

    public void pass(Duration time) {
        nowMillis += time.toMillis();
        work();
    }

    Peer connect() {
        return new Peer();
    }

    /** Logged in, with channel 1 open. */
    Peer open(int heartbeatSeconds) throws IOException {
        Peer peer = connect();
        assertThat(peer.send(Frame.opening(heartbeatSeconds))).endsWith("channel.open-ok");
        return peer;
    }

    @Override
    public long wallMillis() {
        return nowMillis;
    }

    @Override
    public long monotonicNanos() {
        return TimeUnit.MILLISECONDS.toNanos(nowMillis);
    }

    @Override
    public void close() {
        node.close();
    }

    /** Runs the node until it rests, and returns whether it had anything to do. */
    public boolean work() {
        boolean worked = false;
        while (node.step()) {
            worked = true;
        }
        return worked;
    }

    /** The client's end of a connection. Each call returns the frames that the server has sent since the last. */
    final class Peer implements AutoCloseable {
        private final EmbeddedChannel socket = new EmbeddedChannel(new ChannelInitializer<EmbeddedChannel>() {
            @Override
            protected void initChannel(EmbeddedChannel accepted) {
                accepted.freezeTime();
                accepted.pipeline().addLast(server.serve(accepted));
            }
        });

        List<String> send(Frame... frames) throws IOException {
            return send(Frame.bytes(frames));
        }

        List<String> send(byte[] bytes) throws IOException {
            socket.writeInbound(Unpooled.copiedBuffer(bytes));
            return receive();
        }

        List<String> keepSilent(Duration time) throws IOException {
            for (long millis = 0; millis < time.toMillis(); millis += 100) {
                socket.advanceTimeBy(100, TimeUnit.MILLISECONDS);
                socket.runPendingTasks();
            }
            return receive();
        }

        List<String> receive() throws IOException {
            do {
                socket.runPendingTasks();
            } while (work());
            ByteArrayOutputStream sent = new ByteArrayOutputStream();
            for (ByteBuf part = socket.readOutbound(); part != null; part = socket.readOutbound()) {
                part.readBytes(sent, part.readableBytes()).release();
            }
            if (Arrays.equals(sent.toByteArray(), Frame.PROTOCOL_HEADER)) {
                return List.of("protocol header");
            }
            List<String> frames = new ArrayList<>();
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(sent.toByteArray()));
            while (in.available() > 0) {
                frames.add(Frame.read(in).toString());
            }
            return frames;
        }

        /** From now on the server's writes never finish. Returns the count of their bytes. */
        AtomicLong stopReading() {
            AtomicLong unsent = new AtomicLong();
            socket.pipeline().addFirst(new ChannelOutboundHandlerAdapter() {
                @Override
                public void write(ChannelHandlerContext context, Object bytes, ChannelPromise never) {
                    unsent.addAndGet(((ByteBuf) bytes).readableBytes());
                    ((ByteBuf) bytes).release();
                }
            });
            return unsent;
        }

        boolean isOpen() {
            return socket.isOpen();
        }

        @Override
        public void close() {
            socket.finishAndReleaseAll();
            work();
        }
    }
}
