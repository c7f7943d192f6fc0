package io.millrace.journal.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.MalformedException;
import io.millrace.journal.peer.Frame.Kind;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The messages, calls and replies on one authenticated connection. */
final class Conversation {
    private static final String NOT_ONE_CLUSTER = "the two nodes are not yet in one cluster";

    private final Identity peer;
    private final boolean sameCluster;
    private final Mesh.Listener listener;
    private final Executor loop;
    private final Consumer<Frame> out;
    private final Map<Long, Mesh.Callback> unanswered = new LinkedHashMap<>();
    private long lastCall;

    /** @param loop takes tasks from any thread, and drops them once the mesh is closed */
    Conversation(Identity self, Identity peer, Mesh.Listener listener, Executor loop, Consumer<Frame> out) {
        this.peer = peer;
        this.sameCluster = self.hasCluster() && self.cluster() == peer.cluster();
        this.listener = listener;
        this.loop = loop;
        this.out = out;
    }

    Identity peer() {
        return peer;
    }

    void send(int topic, ByteBuffer payload) {
        if (sameCluster) {
            out.accept(new Frame(Kind.MESSAGE, topic, 0, payload));
        }
    }

    void call(int topic, byte[] prefix, ByteBuffer payload, Mesh.Callback callback) {
        if (!sameCluster) {
            callback.onFailure(NOT_ONE_CLUSTER);
            return;
        }
        unanswered.put(++lastCall, callback);
        out.accept(new Frame(Kind.CALL, topic, lastCall, prefix, payload));
    }

    void receive(Frame frame) {
        if (!sameCluster) {
            throw new MalformedException(NOT_ONE_CLUSTER);
        }
        switch (frame.kind()) {
            case MESSAGE -> listener.onMessage(peer, frame.topic(), frame.payload());
            case CALL -> listener.onCall(peer, frame.topic(), frame.payload(), new Answer(frame.call()));
            case REPLY -> takeCallback(frame).onReply(frame.payload());
            case FAILURE -> takeCallback(frame).onFailure(printable(frame.payload()));
            default -> throw new MalformedException("a " + frame.kind() + " frame is out of place");
        }
    }

    void end(String why) {
        String failure = "lost the connection to node " + peer.node() + ": " + why;
        unanswered.values().forEach(callback -> Callbacks.run(() -> callback.onFailure(failure)));
        unanswered.clear();
    }

    private Mesh.Callback takeCallback(Frame answer) {
        Mesh.Callback callback = unanswered.remove(answer.call());
        if (callback == null) {
            throw new MalformedException("a reply belongs to no call");
        }
        return callback;
    }

    private static String printable(ByteBuffer text) {
        return UTF_8.decode(text).toString().replaceAll("\\p{Cc}", "?");
    }

    private final class Answer implements Mesh.Reply {
        private final long call;
        private boolean given;

        Answer(long call) {
            this.call = call;
        }

        @Override
        public void send(byte[] payload) {
            give(Frame.of(Kind.REPLY, call, payload));
        }

        @Override
        public void fail(String why) {
            give(Frame.of(Kind.FAILURE, call, why.getBytes(UTF_8)));
        }

        private void give(Frame frame) {
            loop.execute(() -> {
                if (!given) {
                    given = true;
                    out.accept(frame);
                }
            });
        }
    }
}
