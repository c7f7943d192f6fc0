package io.millrace.journal.peer;

import io.millrace.net.Transport;
import io.millrace.tls.Failures;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Keeps up this node's own connection to one other, by dialling for as long as there is none. */
final class Dialler implements Connection.Owner {
    private static final Logger LOG = LoggerFactory.getLogger(Dialler.class);
    private static final long FIRST_DELAY_MILLIS = 10;
    private static final long MAX_DELAY_MILLIS = 500;

    /** Its futures complete on the loop. */
    interface Network {
        CompletableFuture<InetAddress> resolve(String host);

        CompletableFuture<Channel> connect(InetSocketAddress address);
    }

    private final int node;
    private final PeerAddress address;
    private final String secret;
    private final Network network;
    private final ScheduledExecutorService loop;
    private final Connection.Factory connections;
    private final Contacts contacts;
    private @Nullable Future<?> retry;
    private @Nullable Connection connection;
    private @Nullable Ending lastTrouble;
    private long delayMillis = FIRST_DELAY_MILLIS;
    private boolean stopped;

    Dialler(
            int node,
            PeerAddress address,
            String secret,
            Network network,
            ScheduledExecutorService loop,
            Connection.Factory connections,
            Contacts contacts) {
        this.node = node;
        this.address = address;
        this.secret = secret;
        this.network = network;
        this.loop = loop;
        this.connections = connections;
        this.contacts = contacts;
    }

    PeerAddress address() {
        return address;
    }

    void dial() {
        retry = null;
        whenDone(
                network.resolve(address.host()),
                this::connect,
                failure -> Ending.routine("its name does not resolve yet"));
    }

    /** Cuts short the wait before the next try. */
    void hurry() {
        delayMillis = FIRST_DELAY_MILLIS;
        if (retry != null && retry.cancel(false)) {
            dial();
        }
    }

    void stop(Ending ending) {
        stopped = true;
        if (retry != null) {
            retry.cancel(false);
        }
        if (connection != null) {
            connection.close(ending);
        }
    }

    @Override
    public void onAuthenticated(Connection authenticated, Introduction peer) {
        LOG.info("Connected to node {} at {}", node, address);
        lastTrouble = null;
        contacts.addOutbound(authenticated);
    }

    @Override
    public void onClosed(Connection closed, Ending ending) {
        connection = null;
        if (closed.hasLasted()) {
            delayMillis = FIRST_DELAY_MILLIS;
        }
        tryLater(ending);
        if (closed.isAuthenticated()) {
            contacts.remove(closed);
        }
    }

    private void connect(InetAddress host) {
        if (stopped) {
            return;
        }
        try {
            Handshake.checkTrusted(host, secret);
        } catch (RefusedException e) {
            tryLater(Ending.refused(e));
            return;
        }
        whenDone(network.connect(new InetSocketAddress(host, address.port())), this::greet, Dialler::whyNotConnected);
    }

    private static Ending whyNotConnected(Throwable failure) {
        SSLException refusal = Failures.within(failure);
        return refusal == null
                ? Ending.routine(Transport.explain(failure))
                : Ending.fault(String.valueOf(refusal.getMessage()));
    }

    private void greet(Channel channel) {
        if (stopped) {
            var unused = channel.close();
            return;
        }
        connection = connections.create(channel, node, this);
        connection.start();
    }

    private <T> void whenDone(CompletableFuture<T> step, Consumer<T> next, Function<Throwable, Ending> explain) {
        var unused = step.whenComplete((result, failure) -> Callbacks.run(() -> {
            if (failure == null) {
                next.accept(result);
            } else {
                tryLater(explain.apply(failure));
            }
        }));
    }

    private void tryLater(Ending trouble) {
        if (stopped) {
            return;
        }
        if (!trouble.equals(lastTrouble)) {
            lastTrouble = trouble;
            LOG.atLevel(trouble.routine() ? Level.INFO : Level.WARN)
                    .log("No connection to node {} at {}: {}", node, address, trouble.why());
        }
        retry = loop.schedule(this::dial, delayMillis, TimeUnit.MILLISECONDS);
        delayMillis = Math.min(2 * delayMillis, MAX_DELAY_MILLIS);
    }
}
