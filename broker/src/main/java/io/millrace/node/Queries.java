package io.millrace.node;

import io.millrace.engine.Engine;
import io.millrace.engine.view.HostView;
import io.millrace.store.disk.DamageException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Other threads' questions to this node's replica, which are answered between batches. */
final class Queries {
    private static final int MAX_PER_STEP = 256;

    private record Query<T>(Function<Engine, T> question, CompletableFuture<T> answer) {
        void run(@Nullable Engine engine) {
            if (engine == null) {
                answer.completeExceptionally(new LinkLostException());
            } else {
                complete(answer, () -> question.apply(engine));
            }
        }
    }

    private final ConcurrentLinkedQueue<Query<?>> waiting = new ConcurrentLinkedQueue<>();
    private final Runnable wake;

    Queries(Runnable wake) {
        this.wake = wake;
    }

    /** A reader's own fault is only its client's concern. One of the disk is thrown on, to the node. */
    static <T> void complete(CompletableFuture<T> result, Supplier<T> read) {
        try {
            result.complete(read.get());
        } catch (DamageException | UncheckedIOException e) {
            result.completeExceptionally(e);
            throw e;
        } catch (RuntimeException | OutOfMemoryError e) {
            result.completeExceptionally(e);
        }
    }

    /** From any thread. A client that is lost gets no answer. */
    <T> CompletableFuture<T> ask(String virtualHost, @Nullable Link link, Function<HostView, T> question) {
        return ask(engine -> {
            HostView host = link != null && link.lostBecause() != null ? null : engine.view(virtualHost);
            if (host == null) {
                throw new LinkLostException();
            }
            return question.apply(host);
        });
    }

    /** From any thread. */
    <T> CompletableFuture<T> ask(Function<Engine, T> question) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        waiting.add(new Query<>(question, answer));
        wake.run();
        return answer;
    }

    /** Returns whether there were any. */
    boolean answer(@Nullable Engine engine, Sequencer clock) {
        int answered = 0;
        for (; answered < MAX_PER_STEP && !waiting.isEmpty(); answered++) {
            if (engine != null) {
                engine.advanceMeters(clock.timeMillis(engine));
            }
            waiting.remove().run(engine);
        }
        return answered > 0;
    }
}
