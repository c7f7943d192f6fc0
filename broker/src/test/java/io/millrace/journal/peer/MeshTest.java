package io.millrace.journal.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class MeshTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    private static final long CLUSTER = -7;
    private static final String SECRET = "open sesame";

    private final CapturedLog log = new CapturedLog();
    private final Map<Integer, PeerAddress> addresses = new HashMap<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>(List.of(log));

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void messagesOfAnySizeArriveWholeAndInOrder() throws Exception {
        TestNode one = start(1, 2);
        TestNode two = start(2, 1);
        until(() -> one.mesh.canReach(2));
        List<ByteBuffer> sent = IntStream.range(0, 2000)
                .mapToObj(i -> randomBytes(i % 500 == 1 ? FrameWriter.SLICE_BYTES + i : i))
                .toList();

        for (int topic = 0; topic < sent.size(); topic++) {
            one.mesh.send(2, topic, sent.get(topic).asReadOnlyBuffer());
        }

        for (int topic = 0; topic < sent.size(); topic++) {
            assertThat(two.next()).isEqualTo(new TestNode.Received(identity(1), topic, sent.get(topic), null));
        }
    }

    @Test
    void aSendOnTheLoopDoesNotOvertakeAnEarlierOne() throws Exception {
        TestNode one = start(1, 2);
        TestNode two = start(2, 1);
        until(() -> one.mesh.canReach(2));
        CompletableFuture<Void> firstSent = new CompletableFuture<>();

        one.mesh.loop().execute(() -> {
            firstSent.join();
            one.mesh.send(2, 2, text(""));
        });
        one.mesh.send(2, 1, text(""));
        firstSent.complete(null);

        assertThat(List.of(two.next().topic(), two.next().topic())).containsExactly(1, 2);
    }

    @Test
    void callsAreAnsweredInAnyOrderAndOnlyOnce() throws Exception {
        TestNode one = start(1, 2);
        TestNode two = start(2, 1);
        until(() -> one.mesh.canReach(2));
        var first = one.call(2, text("first"));
        var second = one.call(2, text("second"));
        Mesh.Reply toFirst = two.next().reply();
        Mesh.Reply toSecond = two.next().reply();

        toSecond.fail("not\nnow");
        toSecond.send(new byte[1]);
        toFirst.send("yes".getBytes(UTF_8));

        assertThatThrownBy(second::join).hasRootCauseMessage("not?now");
        assertThat(first.get()).isEqualTo(text("yes"));
    }

    @Test
    void oneFrameMayBeLargerThanTheBacklog() throws Exception {
        TestNode one = start(1, 2);
        TestNode two = start(2, 1);
        until(() -> one.mesh.canReach(2));
        ByteBuffer large = ByteBuffer.allocate(70 << 20).putLong(69 << 20, 42);

        one.mesh.send(2, 1, text("before"));
        one.mesh.send(2, 2, large);
        one.mesh.send(2, 3, text("after"));

        assertThat(two.next().payload()).isEqualTo(text("before"));
        assertThat(two.next().payload().mismatch(large)).isEqualTo(-1);
        assertThat(two.next().payload()).isEqualTo(text("after"));
    }

    @Test
    void aBacklogClosesTheConnection() throws Exception {
        TestNode one = start(1, 2);
        start(2, 1);
        until(() -> one.mesh.canReach(2));
        ByteBuffer mebibyte = ByteBuffer.allocate(1 << 20);
        var pending = one.call(2, text(""));

        one.mesh.loop().execute(() -> IntStream.range(0, 70).forEach(i -> one.mesh.send(2, 0, mebibyte)));

        assertThatThrownBy(pending::join).hasMessageContaining("over 64 MiB waited");
    }

    @Test
    void callsFailWhileANodeIsAwayAndFlowAgainAfterItsRestart() throws Exception {
        TestNode one = start(1, 2);
        TestNode two = start(2, 1);
        until(() -> one.mesh.canReach(2) && two.mesh.canReach(1));
        var toTwo = one.call(2, text("held"));
        var fromTwo = two.call(1, text("held"));
        two.next();

        two.close();

        assertThatThrownBy(toTwo::join).hasMessageContaining("lost the connection to node 2");
        assertThatThrownBy(fromTwo::join).hasMessageContaining("stopping");
        assertThatThrownBy(two.call(1, text(""))::join).hasMessageContaining("stopping");
        assertThatThrownBy(one.call(2, text(""))::join).hasMessageContaining("no connection to node 2");
        until(() -> one.announcedPeers.isEmpty() && one.lost.equals(List.of(2)));
        assertThat(two.lost).isEmpty();

        TestNode restarted = start(2);
        until(() -> one.mesh.canReach(2));
        one.mesh.send(2, 0, text("again"));
        assertThat(restarted.next().payload()).isEqualTo(text("again"));
    }

    @Test
    void aNewNodeTeachesItsAddress() throws Exception {
        TestNode one = start(1);
        start(3, 1);

        until(() -> one.mesh.canReach(3));

        assertThat(one.mesh.addresses()).isEqualTo(Map.of(1, address(1), 3, address(3)));
    }

    @Test
    void aGivenAddressWinsOverALearnedOneUntilAnotherIsIntroduced() throws Exception {
        TestNode one = start(identity(1), SECRET, Map.of(2, address(3)));
        start(3);
        start(2, 1);
        until(() -> one.mesh.peers().containsKey(2));
        assertThat(one.mesh.addresses()).containsEntry(2, address(3));

        one.mesh.introduce(2, address(2));

        until(() -> one.mesh.canReach(2));
    }

    @Test
    void aNodeWithoutAClusterIsListedButHeardOnlyOnceItJoins() throws Exception {
        Identity empty = new Identity(Identity.NO_CLUSTER, 2, 5);
        TestNode one = start(identity(1), "", Map.of(2, address(2)));
        TestNode two = start(empty, "", Map.of(1, address(1)));
        until(() -> one.mesh.canReach(2) && two.mesh.canReach(1));
        assertThat(one.mesh.peers()).isEqualTo(Map.of(2, empty));
        one.mesh.send(2, 0, text("dropped"));
        assertThatThrownBy(one.call(2, text(""))::join).hasMessageContaining("not yet in one cluster");
        assertThatThrownBy(two.call(1, text(""))::join).hasMessageContaining("not yet in one cluster");

        two.mesh.become(identity(2));

        until(() -> identity(2).equals(one.announcedPeers.get(2)) && one.mesh.canReach(2));
        one.mesh.send(2, 0, text("welcome"));
        assertThat(two.next().payload()).isEqualTo(text("welcome"));
    }

    @ParameterizedTest
    @CsvSource({
        "-7, 2, 1, guess, do not have the same cluster.secret",
        "-7, 2, 1, '', do not have the same cluster.secret",
        "-7, 2, 3, open sesame, node 2 dialled node 3 but reached node 1",
        "-7, 1, 3, open sesame, both ends have the node id 1",
        "-7, 10000, 1, open sesame, the node id 10000 is not between 1 and 9999",
        "8, 2, 1, open sesame, another cluster"
    })
    void bothEndsNameTheCauseOfARefusal(long cluster, int node, int called, String secret, String cause)
            throws Exception {
        TestNode one = start(1);
        PeerAddress target = addresses.remove(1);

        TestNode caller = start(new Identity(cluster, node, 1), secret, Map.of(called, target));

        until(() -> log.linesWith("Refused", cause).size() == 1
                && log.linesWith("No connection", cause).size() == 1);
        assertThat(one.mesh.peers()).isEmpty();
        assertThat(one.mesh.addresses()).containsOnlyKeys(1);
        assertThat(caller.mesh.peers()).isEmpty();
    }

    @Test
    void aStrangerIsCutOffUnansweredAndLoggedOnce() throws Exception {
        TestNode one = start(1);
        ByteBuffer hugeLength = ByteBuffer.allocate(Frame.HEADER_BYTES).putInt(Frame.MAX_PAYLOAD_BYTES);
        ByteBuffer earlyMessage =
                ByteBuffer.allocate(Frame.HEADER_BYTES).putInt(0).put((byte) 2);
        ByteBuffer wrongGreeting = ByteBuffer.allocate(Frame.HEADER_BYTES + 50).putInt(50);

        for (ByteBuffer input : List.of(randomBytes(500), hugeLength, earlyMessage, wrongGreeting)) {
            Socket socket = connectTo(1);
            socket.getOutputStream().write(input.array(), input.arrayOffset(), input.capacity());
            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }

        start(2, 1);
        until(() -> one.mesh.canReach(2));
        assertThat(log.linesWith("Refused")).singleElement().asString().contains("does not speak");
        assertThat(one.received).isEmpty();
    }

    @Test
    void idleStrangersGiveWayToARealNode() throws Exception {
        TestNode one = start(1);
        for (int i = 0; i <= Acceptor.MAX_STRANGERS; i++) {
            connectTo(1);
        }
        until(() -> !log.linesWith("too many connections").isEmpty());

        start(2, 1);

        until(() -> one.mesh.peers().containsKey(2));
    }

    @Test
    void aTakenPortIsNamed() throws Exception {
        start(1);

        assertThatThrownBy(() -> start(1))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("cannot listen")
                .hasMessageContaining(":" + address(1).port());
    }

    private TestNode start(int node, int... others) throws IOException {
        Map<Integer, PeerAddress> known = new HashMap<>();
        for (int other : others) {
            known.put(other, address(other));
        }
        return start(identity(node), SECRET, known);
    }

    private TestNode start(Identity self, String secret, Map<Integer, PeerAddress> others) throws IOException {
        SortedMap<Integer, PeerAddress> known = new TreeMap<>(others);
        known.put(self.node(), address(self.node()));
        TestNode node = new TestNode(new MeshSettings(self.node(), known, LOOPBACK, secret, null), self);
        opened.push(node);
        node.mesh.start(node);
        return node;
    }

    private PeerAddress address(int node) throws IOException {
        while (!addresses.containsKey(node)) {
            try (ServerSocket free = new ServerSocket(0, 1, LOOPBACK)) {
                PeerAddress address = new PeerAddress(LOOPBACK.getHostAddress(), free.getLocalPort());
                if (!addresses.containsValue(address)) {
                    addresses.put(node, address);
                }
            }
        }
        return addresses.get(node);
    }

    private Socket connectTo(int node) throws IOException {
        Socket socket = new Socket(LOOPBACK, address(node).port());
        opened.push(socket);
        socket.setSoTimeout(20_000);
        return socket;
    }

    private static void until(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(20))
                .until(condition);
    }

    private static Identity identity(int node) {
        return new Identity(CLUSTER, node, -node);
    }

    private static ByteBuffer text(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    private static ByteBuffer randomBytes(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return ByteBuffer.wrap(bytes);
    }
}
