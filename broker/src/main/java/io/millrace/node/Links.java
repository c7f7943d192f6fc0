package io.millrace.node;

import io.millrace.engine.Engine;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.Directory;
import io.millrace.node.access.Gate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** This node's clients: their commands on the way in, and their effects on the way out. */
final class Links {

    /** @param incarnation 0 while the door is shut, and then there is a reason */
    private record Door(long incarnation, @Nullable String whyShut) {}

    /** A client that the engine has ended. It is told after its last effects. */
    private record PutOut(Link link, String why) {}

    private final Flow flow;
    private final Platform platform;
    private final Consumer<Throwable> onFailure;
    private final Runnable wake;
    private final AtomicLong lastClient;
    private final Queries queries;
    private final Gate gate = new Gate();
    private final Inbox inbox = new Inbox();
    private volatile Door door = new Door(0, "the node is starting");
    private volatile boolean stopping;
    private volatile boolean hasPeers;

    // These belong to whichever thread takes the turn.
    private final Long2ObjectHashMap<Link> byClient = new Long2ObjectHashMap<>();
    private final List<Link> withEffects = new ArrayList<>();
    private final List<PutOut> putOut = new ArrayList<>();

    Links(int node, Flow flow, Platform platform, Consumer<Throwable> onFailure, Runnable wake) {
        this.flow = flow;
        this.platform = platform;
        this.onFailure = onFailure;
        this.wake = wake;
        this.queries = new Queries(wake);
        this.lastClient = new AtomicLong((node - 1L) << 48);
    }

    /** From any thread. While the door is shut, the link is lost from the start. */
    Link connect(Connect request, Runnable wakeClient) {
        Door now = door;
        Link link = new Link(this, flow, lastClient.incrementAndGet(), now.incarnation(), request, wakeClient);
        if (now.whyShut() != null) {
            link.lose(now.whyShut());
        }
        link.submit(Parcel.NO_SESSION, request);
        link.flush();
        return link;
    }

    /** From any thread. */
    @Nullable
    String whyShut() {
        return stopping ? "the node is stopping" : door.whyShut();
    }

    /** From any thread. */
    void post(Post post) {
        if (!stopping && post.link().lostBecause() == null) {
            flow.addQueued(post.bytes());
            inbox.add(post);
            wake.run();
        }
    }

    /** From any thread. */
    long wallMillis() {
        return platform.time().wallMillis();
    }

    /** From any thread: takes no more commands. */
    void stop() {
        stopping = true;
    }

    Executor bodyReads(Link link) {
        return onBehalfOf(link, platform.bodyReads());
    }

    Executor oldReads(Link link) {
        return onBehalfOf(link, platform.oldReads());
    }

    /** A lost client's files may be gone, and what its reads meet then means nothing. */
    private Executor onBehalfOf(Link link, Executor reads) {
        return task -> reads.execute(() -> {
            try {
                task.run();
            } catch (RuntimeException | VirtualMachineError | LinkageError e) {
                if (link.lostBecause() == null) {
                    onFailure.accept(e);
                }
            }
        });
    }

    Gate gate() {
        return gate;
    }

    /** Brings the gate up to date, and wakes the clients of users who have changed, which may have to give something up. */
    void follow(Engine engine) {
        Directory old = gate.directory();
        if (gate.follow(engine)) {
            for (Link link : byClient.values()) {
                if (!Objects.equals(old.user(link.principal()), gate.directory().user(link.principal()))) {
                    link.wake();
                }
            }
        }
    }

    Queries queries() {
        return queries;
    }

    /** From any thread. */
    boolean hasPeers() {
        return hasPeers;
    }

    void setHasPeers(boolean current) {
        hasPeers = current;
    }

    void open(long incarnation) {
        door = new Door(incarnation, null);
    }

    /** Gives up every client. */
    void shut(String why) {
        if (!why.equals(door.whyShut())) {
            door = new Door(0, why);
        }
        handOverEffects();
        byClient.values().forEach(link -> link.lose(why));
        byClient.clear();
        for (Post post = inbox.poll(); post != null; post = inbox.poll()) {
            drop(post, why);
        }
    }

    /** The weight of the commands that are posted and not yet applied. */
    long queuedBytes() {
        return flow.queuedBytes();
    }

    boolean hasClients() {
        return !byClient.isEmpty();
    }

    boolean hasPosts() {
        return !inbox.isEmpty();
    }

    /** Takes posts until they weigh this much. */
    List<Post> take(double maxBytes, boolean holdsBackFloods) {
        List<Post> posts = new ArrayList<>();
        long incarnation = door.incarnation();
        for (Post post : inbox.take(maxBytes, holdsBackFloods, platform.time().monotonicNanos())) {
            if (post.link().incarnation() == incarnation && post.link().lostBecause() == null) {
                byClient.put(post.link().client(), post.link());
                posts.add(post);
            } else {
                drop(post, "the node has started again");
            }
        }
        return posts;
    }

    /** These posts were applied in a batch that took this long, or never will be. */
    void finish(List<Post> posts, long nanos) {
        long nowNanos = platform.time().monotonicNanos();
        long bytes = 0;
        for (Post post : posts) {
            post.link().pace().onBatchEnd(nanos, nowNanos);
            post.link().applied(post.bytes());
            bytes += post.bytes();
        }
        flow.addQueued(-bytes);
    }

    /** Takes an effect for a client of any node. */
    void gather(long client, Effect effect) {
        Link link = byClient.get(client);
        if (link == null) {
            return;
        }
        if (effect instanceof Effect.Ended ended) {
            byClient.remove(client);
            putOut.add(new PutOut(link, ended.reason()));
            return;
        }
        if (link.outbox().gather(effect)) {
            withEffects.add(link);
        }
        // One that did not ask has been ended with its incarnation, and is yet to be told so.
        if (effect instanceof Effect.Disconnected && link.hasAskedToDisconnect()) {
            byClient.remove(client);
        }
    }

    void handOverEffects() {
        for (Link link : withEffects) {
            link.outbox().handOver();
            link.wake();
        }
        withEffects.clear();
        if (!putOut.isEmpty()) {
            putOut.forEach(each -> each.link().lose(each.why()));
            putOut.clear();
        }
    }

    private void drop(Post post, String why) {
        finish(List.of(post), 0);
        if (post.link().lostBecause() == null) {
            post.link().lose(why);
        }
    }
}
