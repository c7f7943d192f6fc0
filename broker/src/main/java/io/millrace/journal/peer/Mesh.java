package io.millrace.journal.peer;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Carries messages and calls between the nodes of a cluster. Each node dials every other, and sends over its own
 * connection; a reply returns on the connection of its call. Traffic flows only between nodes with the same cluster id.
 *
 * <p>Any thread may call any method, and only {@link #start} and {@link #close} block. Every request passes through the
 * loop's queue, even one made on the loop: so requests keep their order across threads, and no callback runs inline.
 */
public final class Mesh implements AutoCloseable {
    /** Called on the loop. An exception from a message or a call closes the connection that brought it. */
    public interface Listener {
        /** The payload is a whole heap array, which the listener may keep. */
        void onMessage(Identity from, int topic, ByteBuffer payload);

        void onCall(Identity from, int topic, ByteBuffer payload, Reply reply);

        /** {@link Mesh#peers} or {@link Mesh#canReach} has a new answer. */
        void onPeersChanged();

        /** The last authenticated connection from that node has closed. */
        void onLost(int node);
    }

    /** May be used from any thread, at any later time. Only the first answer counts. */
    public interface Reply {
        void send(byte[] payload);

        void fail(String why);
    }

    /** Called exactly once, on the loop. Only a call made after the loop has ended fails on another thread. */
    public interface Callback {
        void onReply(ByteBuffer payload);

        void onFailure(String why);
    }

    private static final Ending STOPPING = Ending.routine("this node is stopping");

    private final MeshSettings settings;
    private final PeerAddress ownAddress;
    private final AddressBook addresses;
    private final SecureRandom random = new SecureRandom();
    private final Contacts contacts = new Contacts();
    private final Sockets sockets;

    // These belong to the loop.
    private final Map<Integer, Dialler> diallers = new HashMap<>();
    private final Set<Connection> connections = new LinkedHashSet<>();
    private Identity self;
    private Connection.@Nullable Factory dialling; // Null before the start and after the close.

    public Mesh(MeshSettings settings, Identity self) {
        PeerAddress ownAddress = settings.addresses().get(settings.nodeId());
        if (ownAddress == null) {
            throw new IllegalArgumentException("the cluster's addresses lack this node's: " + settings);
        }
        this.settings = settings;
        this.ownAddress = ownAddress;
        this.addresses = new AddressBook(settings.addresses());
        this.self = checkOwn(self);
        this.sockets = new Sockets(settings.tls());
    }

    /**
     * Listens, and dials the others.
     *
     * @throws IllegalStateException if the port cannot be had
     */
    public void start(Listener listener) {
        Connection.Factory factory = (channel, called, owner) -> open(channel, called, owner, listener);
        Acceptor acceptor = new Acceptor(settings.secret(), factory, contacts, this::onDialledBy);
        post(() -> contacts.reportTo(listener));
        sockets.listen(new InetSocketAddress(settings.listenOn(), ownAddress.port()), acceptor::accept);
        post(() -> {
            dialling = factory;
            dialAll();
            var unused = loop().scheduleWithFixedDelay(
                            this::tick, Connection.TICK_MILLIS, Connection.TICK_MILLIS, TimeUnit.MILLISECONDS);
        });
    }

    /** The one event loop, which serves cluster traffic only. */
    public ScheduledExecutorService loop() {
        return sockets.loop();
    }

    /** Closes all connections and dials again, so that what the others know of this node is always current. */
    public void become(Identity self) {
        checkOwn(self);
        post(() -> {
            this.self = self;
            closeConnections(Ending.routine("this node has a new identity"));
            diallers.values().forEach(Dialler::hurry);
        });
    }

    /** Adds or replaces an address. */
    public void introduce(int node, PeerAddress address) {
        addresses.introduce(node, address);
        post(this::dialAll);
    }

    /** Those of the settings, those introduced, and those learned from nodes that dialled this one. */
    public SortedMap<Integer, PeerAddress> addresses() {
        return addresses.all();
    }

    /** The nodes with an authenticated connection in either direction. */
    public Map<Integer, Identity> peers() {
        return contacts.peers();
    }

    /** Whether this node's own connection to that one is authenticated. */
    public boolean canReach(int node) {
        return contacts.canReach(node);
    }

    /** Drops the message if there is no connection. The payload's bytes must not change afterwards. */
    public void send(int node, int topic, ByteBuffer payload) {
        ByteBuffer bytes = payload.slice();
        post(() -> {
            Conversation conversation = contacts.conversationWith(node);
            if (conversation != null) {
                conversation.send(topic, bytes);
            }
        });
    }

    /** Fails if there is no connection, or when it closes. There is no timeout. */
    public void call(int node, int topic, ByteBuffer payload, Callback callback) {
        call(node, topic, new byte[0], payload, callback);
    }

    /** The same, with a few KiB in front of the payload, which spares copying the two together. */
    public void call(int node, int topic, byte[] prefix, ByteBuffer payload, Callback callback) {
        ByteBuffer bytes = payload.slice();
        boolean queued = Sockets.offer(loop(), () -> {
            Conversation conversation = contacts.conversationWith(node);
            if (conversation == null) {
                callback.onFailure("there is no connection to node " + node);
            } else {
                conversation.call(topic, prefix, bytes, callback);
            }
        });
        if (!queued) {
            ForkJoinPool.commonPool().execute(() -> callback.onFailure(STOPPING.why()));
        }
    }

    /** Fails the calls that wait for a reply. The listener does not hear of the connections that this closes. */
    @Override
    public void close() {
        sockets.closeAfter(() -> {
            dialling = null;
            contacts.reportTo(null);
            diallers.values().forEach(dialler -> dialler.stop(STOPPING));
            closeConnections(STOPPING);
        });
    }

    private Identity checkOwn(Identity identity) {
        if (identity.node() != settings.nodeId()) {
            throw new IllegalArgumentException(identity + " is not an identity of node " + settings.nodeId());
        }
        return identity;
    }

    private void post(Runnable task) {
        Sockets.offer(loop(), task);
    }

    private Connection open(Channel channel, int called, Connection.Owner owner, Listener listener) {
        Handshake handshake = new Handshake(settings.secret(), new Introduction(self, ownAddress, called), random);
        Connection connection = new Connection(channel, handshake, owner, listener);
        connections.add(connection);
        channel.closeFuture().addListener(closed -> connections.remove(connection));
        return connection;
    }

    private void onDialledBy(Introduction peer) {
        int node = peer.identity().node();
        addresses.learn(node, peer.address());
        dialAll();
        Dialler dialler = diallers.get(node);
        if (dialler != null) {
            dialler.hurry();
        }
    }

    /** Gives every other node a dialler for its current address. */
    private void dialAll() {
        Connection.Factory factory = dialling;
        if (factory == null) {
            return;
        }
        addresses.all().forEach((node, address) -> {
            Dialler old = diallers.get(node);
            if (node == settings.nodeId() || (old != null && old.address().equals(address))) {
                return;
            }
            if (old != null) {
                old.stop(Ending.routine("the node has a new address"));
            }
            Dialler dialler = new Dialler(node, address, settings.secret(), sockets, loop(), factory, contacts);
            diallers.put(node, dialler);
            dialler.dial();
        });
    }

    private void tick() {
        List.copyOf(connections).forEach(Connection::tick);
    }

    private void closeConnections(Ending ending) {
        List.copyOf(connections).forEach(connection -> connection.close(ending));
    }
}
