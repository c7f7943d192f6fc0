package io.millrace.journal.peer;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A started mesh, and all that its listener has heard. */
final class TestNode implements Mesh.Listener, AutoCloseable {
    /** A message has no reply. */
    record Received(Identity from, int topic, ByteBuffer payload, Mesh.Reply reply) {}

    final Mesh mesh;
    final BlockingQueue<Received> received = new LinkedBlockingQueue<>();
    final List<Integer> lost = new CopyOnWriteArrayList<>();
    volatile Map<Integer, Identity> announcedPeers = Map.of();

    TestNode(MeshSettings settings, Identity self) {
        mesh = new Mesh(settings, self);
    }

    Received next() throws InterruptedException {
        return requireNonNull(received.poll(20, TimeUnit.SECONDS), "nothing arrived");
    }

    CompletableFuture<ByteBuffer> call(int node, ByteBuffer payload) {
        CompletableFuture<ByteBuffer> answer = new CompletableFuture<>();
        mesh.call(node, 0, payload, new Mesh.Callback() {
            @Override
            public void onReply(ByteBuffer reply) {
                answer.complete(reply);
            }

            @Override
            public void onFailure(String why) {
                answer.completeExceptionally(new IOException(why));
            }
        });
        return answer;
    }

    @Override
    public void onMessage(Identity from, int topic, ByteBuffer payload) {
        received.add(new Received(from, topic, payload, null));
    }

    @Override
    public void onCall(Identity from, int topic, ByteBuffer payload, Mesh.Reply reply) {
        received.add(new Received(from, topic, payload, reply));
    }

    @Override
    public void onPeersChanged() {
        announcedPeers = mesh.peers();
    }

    @Override
    public void onLost(int node) {
        lost.add(node);
    }

    @Override
    public void close() {
        mesh.close();
    }
}
