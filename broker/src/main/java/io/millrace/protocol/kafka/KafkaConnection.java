package io.millrace.protocol.kafka;

import io.millrace.codec.Printable;
import io.millrace.engine.command.RefusedException;
import io.millrace.node.Caller;
import io.millrace.node.Link;
import io.millrace.node.LinkLostException;
import io.millrace.protocol.kafka.api.KafkaSettings;
import io.millrace.protocol.kafka.api.Peer;
import io.millrace.protocol.shared.LinkedSocket;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket, from its first byte to its last. */
final class KafkaConnection extends LinkedSocket {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaConnection.class);

    private static final Duration LOGIN_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration STALL_TIMEOUT = Duration.ofSeconds(60);

    /** In the middle of a large request. Others wait for its memory, and must get it before their own 30 s are up. */
    private static final Duration SILENCE_TIMEOUT = Duration.ofSeconds(10);

    /** Small requests may inflate to much, so after this long the loop's other sockets get their turn. */
    private static final Duration MAX_TURN = Duration.ofMillis(20);

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);

    private record Conversation(Caller caller, Pipeline pipeline) {}

    private final KafkaServer server;
    private final String listener;
    private final long openedNanos;
    private final Login login;
    private final RequestReader in;
    private final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();
    private final ScheduledFuture<?> checks;

    /** Only a client that has logged in, and has sent a request, is known to the engine. */
    private @Nullable Conversation conversation;

    /** When it last finished a request or a response. */
    private long progressNanos;

    private long partialSinceNanos;
    private long heardNanos;
    private boolean isGivingWay;

    KafkaConnection(KafkaServer server, Channel socket, String listener, boolean requiresSasl) {
        super(socket);
        this.login = new Login(server, socket, requiresSasl, this::wake);
        this.server = server;
        this.listener = listener;
        this.openedNanos = nowNanos();
        this.progressNanos = openedNanos;
        this.in = new RequestReader(socket.alloc(), server.settings().maxRequestBytes());
        long interval =
                Math.min(CHECK_INTERVAL.toMillis(), server.settings().maxIdle().toMillis());
        this.checks = socket.eventLoop()
                .scheduleWithFixedDelay(this::checkProgress, interval, interval, TimeUnit.MILLISECONDS);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        heardNanos = nowNanos();
        in.add((ByteBuf) bytes);
        work();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (socket.isWritable()) {
            progressNanos = nowNanos();
            wake();
        }
    }

    @Override
    public void channelUnregistered(ChannelHandlerContext context) {
        checks.cancel(false);
        in.release();
        closed.complete(null);
        if (conversation != null) {
            conversation.caller().close();
            conversation.pipeline().abandon();
        }
    }

    @Override
    protected void closeAfter(Throwable failure) {
        Throwable cause = Errors.maybeUnwrapException(failure);
        if (cause instanceof BadRequestException || cause instanceof RefusedException) {
            LOG.warn("Closing {}: {}", socket.remoteAddress(), Printable.of(String.valueOf(cause.getMessage())));
        } else if (cause instanceof IOException || cause instanceof LinkLostException) {
            LOG.debug("Lost {}: {}", socket.remoteAddress(), cause.toString());
        } else {
            LOG.error("Closing {} after an internal error", socket.remoteAddress(), cause);
        }
        var unused = socket.flush().close();
    }

    @Override
    protected void takeTurn() {
        if (conversation != null) {
            sendResponses(conversation);
        }
        if (login.proceed(in) && !isGivingWay) {
            startRequests();
        }
        if (conversation != null) {
            conversation.caller().link().flush();
        }
        // What a client sent before it left is taken, as acks=0 relies on.
        if (inputEnded() && !in.hasWholeRequest() && !login.isBeingChecked()) {
            var unused = socket.close();
        } else {
            readWhile(in.wantsInput());
        }
    }

    private void sendResponses(Conversation open) {
        boolean isLost = open.caller().link().lostBecause() != null;
        open.caller().takeAnswers();
        if (open.caller().connected().isCompletedExceptionally()) {
            open.caller().connected().join();
        }
        if (open.pipeline().sendResponses()) {
            progressNanos = nowNanos();
            socket.flush();
        }
        if (isLost) {
            throw new LinkLostException();
        }
    }

    private void startRequests() {
        long startNanos = nowNanos();
        boolean wasPartial = in.holdsMemoryForMissingBytes();
        for (ByteBuf request = in.peek(this::link); request != null; request = in.peek(this::link)) {
            wasPartial = false;
            Pipeline pipeline = open().pipeline();
            if (!socket.isWritable() || !pipeline.mayStart(request)) {
                return;
            }
            if (progressNanos - startNanos > MAX_TURN.toNanos()) {
                giveWay();
                return;
            }
            pipeline.start(request.nioBuffer());
            in.finish(link());
            progressNanos = nowNanos();
        }
        if (!wasPartial && in.holdsMemoryForMissingBytes()) {
            partialSinceNanos = nowNanos();
            heardNanos = partialSinceNanos;
        }
    }

    /** A wake-up alone would run before the loop looks at its other sockets, and a timer runs after that. */
    private void giveWay() {
        isGivingWay = true;
        var unused = socket.eventLoop()
                .schedule(
                        () -> {
                            isGivingWay = false;
                            work();
                        },
                        1,
                        TimeUnit.MILLISECONDS);
    }

    private Link link() {
        return open().caller().link();
    }

    private Conversation open() {
        if (conversation == null) {
            KafkaSettings settings = server.settings();
            Caller caller = new Caller(server.node(), login.connect(), socket.eventLoop(), this::wake);
            Peer peer = new Peer(
                    settings,
                    server.node(),
                    caller,
                    listener,
                    (InetSocketAddress) socket.remoteAddress(),
                    (InetSocketAddress) socket.localAddress(),
                    socket.alloc(),
                    closed);
            conversation = new Conversation(caller, new Pipeline(server.apis(), peer, socket, this::wake));
        }
        return conversation;
    }

    private void checkProgress() {
        long now = nowNanos();
        boolean awaitsUs = conversation != null && !conversation.pipeline().isEmpty();
        if (in.holdsMemoryForMissingBytes()
                && (now - partialSinceNanos > STALL_TIMEOUT.toNanos()
                        || now - heardNanos > SILENCE_TIMEOUT.toNanos())) {
            socket.pipeline().fireExceptionCaught(new BadRequestException("it took too long over one request"));
        } else if (login.awaitsProof() && now - openedNanos > LOGIN_TIMEOUT.toNanos()) {
            socket.pipeline().fireExceptionCaught(new BadRequestException("it took too long to log in"));
        } else if (!socket.isWritable() && now - progressNanos > STALL_TIMEOUT.toNanos()) {
            socket.pipeline().fireExceptionCaught(new BadRequestException("it does not read its responses"));
        } else if (!awaitsUs
                && now - progressNanos > server.settings().maxIdle().toNanos()) {
            var unused = socket.close();
        }
    }

    private long nowNanos() {
        return socket.eventLoop().ticker().nanoTime();
    }
}
