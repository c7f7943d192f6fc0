package io.millrace.journal.peer;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Connections without sockets, in which the test moves every byte and the time. */
class ConnectionTest {
    private static final PeerAddress ADDRESS = new PeerAddress("millrace-1", 25672);
    private static final int TICKS_PER_SECOND = 1000 / Connection.TICK_MILLIS;

    private final CapturedLog log = new CapturedLog();
    private final Contacts contacts = new Contacts();
    private final EmbeddedChannel dialled = new EmbeddedChannel();
    private final EmbeddedChannel accepted = new RemoteChannel();
    private final FakeNetwork network = new FakeNetwork();
    private final List<Connection> connections = new ArrayList<>();

    @AfterEach
    void releaseAll() {
        dialled.finishAndReleaseAll();
        accepted.finishAndReleaseAll();
        log.close();
    }

    @Test
    void keepAlivesHoldAnIdleConnectionOpen() {
        connect();

        pass(10, this::exchange);

        assertThat(contacts.canReach(2)).isTrue();
        assertThat(accepted.isOpen()).isTrue();
    }

    @Test
    void aOneWayCutEndsTheConnection() {
        connect();

        pass(3, () -> carry(dialled, accepted));
        assertThat(contacts.canReach(2)).isTrue();
        pass(1, () -> carry(dialled, accepted));

        assertThat(contacts.canReach(2)).isFalse();
        assertThat(log.linesWith("node 2", "silent for 3 s")).hasSize(1);
    }

    @Test
    void aHandshakeHasADeadline() {
        acceptor("secret").accept(accepted);

        pass(5, () -> {});
        assertThat(accepted.isOpen()).isTrue();
        pass(1, () -> {});

        assertThat(accepted.isOpen()).isFalse();
    }

    @Test
    void theFramesOfOneTurnShareOneWrite() {
        connect();

        for (int i = 0; i < 10; i++) {
            contacts.conversationWith(2).send(i, ByteBuffer.allocate(100));
        }
        dialled.runPendingTasks();

        assertThat(dialled.outboundMessages())
                .singleElement()
                .matches(write -> ((ByteBuf) write).readableBytes() == 10 * (Frame.HEADER_BYTES + 100));
    }

    @Test
    void aNewerConnectionFromANodeReplacesItsOlderOne() {
        connect();
        EmbeddedChannel dialledAgain = new EmbeddedChannel();
        EmbeddedChannel acceptedAgain = new RemoteChannel();
        network.channel = dialledAgain;

        dialler("secret", new Contacts()).dial();
        acceptor("secret").accept(acceptedAgain);
        exchange(dialledAgain, acceptedAgain);

        assertThat(accepted.isOpen()).isFalse();
        assertThat(acceptedAgain.isOpen()).isTrue();
        assertThat(contacts.peers()).containsKey(1);
    }

    @Test
    void aNameIsResolvedAtEachTryAndItsAbsenceIsLoggedOnce() {
        network.failingLookups = 5;
        Dialler dialler = dialler("secret", contacts);

        dialler.dial();
        for (int i = 0; i < 5; i++) {
            dialled.advanceTimeBy(500, TimeUnit.MILLISECONDS);
            dialled.runScheduledPendingTasks();
        }

        assertThat(network.connects).isEqualTo(1);
        assertThat(log.linesWith("millrace-1:25672", "does not resolve")).hasSize(1);
    }

    @Test
    void withoutASecretOnlyLoopbackIsDialledOrHeard() {
        dialler("", contacts).dial();
        acceptor("").accept(accepted);

        assertThat(network.connects).isZero();
        assertThat(accepted.isOpen()).isFalse();
        assertThat(log.linesWith("192.0.2.1", "cluster.secret is not set")).hasSize(2);
    }

    private void connect() {
        dialler("secret", contacts).dial();
        acceptor("secret").accept(accepted);
        exchange();
    }

    private Dialler dialler(String secret, Contacts contacts) {
        return new Dialler(2, ADDRESS, secret, network, dialled.eventLoop(), connectionsOf(1, secret), contacts);
    }

    private Acceptor acceptor(String secret) {
        return new Acceptor(secret, connectionsOf(2, secret), contacts, peer -> {});
    }

    private Connection.Factory connectionsOf(int node, String secret) {
        return (channel, called, owner) -> {
            Introduction own = new Introduction(new Identity(7, node, 1), ADDRESS, called);
            Connection connection =
                    new Connection(channel, new Handshake(secret, own, new SecureRandom()), owner, null);
            connections.add(connection);
            return connection;
        };
    }

    private void pass(int seconds, Runnable afterEachTick) {
        for (int i = 0; i < seconds * TICKS_PER_SECOND; i++) {
            List.copyOf(connections).forEach(Connection::tick);
            afterEachTick.run();
        }
    }

    private void exchange() {
        exchange(dialled, accepted);
    }

    private static void exchange(EmbeddedChannel dialler, EmbeddedChannel acceptor) {
        for (int round = 0; round < 2; round++) {
            carry(dialler, acceptor);
            carry(acceptor, dialler);
        }
    }

    /** A byte at a time, since input may be split anywhere. */
    private static void carry(EmbeddedChannel from, EmbeddedChannel to) {
        from.runPendingTasks();
        for (ByteBuf bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
            while (bytes.isReadable()) {
                to.writeInbound(bytes.readRetainedSlice(1));
            }
            bytes.release();
        }
    }

    private static InetAddress remoteHost() {
        return NetUtil.createInetAddressFromIpAddressString("192.0.2.1");
    }

    private static final class RemoteChannel extends EmbeddedChannel {
        @Override
        protected SocketAddress remoteAddress0() {
            return new InetSocketAddress(remoteHost(), 40000);
        }
    }

    private final class FakeNetwork implements Dialler.Network {
        Channel channel = dialled;
        int failingLookups;
        int connects;

        @Override
        public CompletableFuture<InetAddress> resolve(String host) {
            return failingLookups-- > 0
                    ? CompletableFuture.failedFuture(new UnknownHostException(host))
                    : CompletableFuture.completedFuture(remoteHost());
        }

        @Override
        public CompletableFuture<Channel> connect(InetSocketAddress address) {
            connects++;
            return CompletableFuture.completedFuture(channel);
        }
    }
}
