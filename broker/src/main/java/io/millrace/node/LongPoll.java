package io.millrace.node;

import io.millrace.engine.view.HostView;
import io.millrace.engine.view.Watch;
import java.util.concurrent.CompletableFuture;

/** Asks a question again whenever its watch fires, until it has an answer. All looks run on the engine's thread. */
final class LongPoll<T> {
    private final Link link;
    private final Caller.Poll<T> poll;
    private final CompletableFuture<Boolean> timeUp;
    private final CompletableFuture<T> answer = new CompletableFuture<>();
    private final Watch watch = new Watch(this::lookSoon);

    LongPoll(Link link, Caller.Poll<T> poll, CompletableFuture<Boolean> timeUp) {
        this.link = link;
        this.poll = poll;
        this.timeUp = timeUp;
    }

    CompletableFuture<T> start() {
        lookSoon();
        var unused = timeUp.thenRun(this::lookSoon);
        return answer;
    }

    private void lookSoon() {
        var unused = link.query(this::look).exceptionally(answer::completeExceptionally);
    }

    private boolean look(HostView host) {
        watch.cancel();
        if (!answer.isDone()) {
            poll.look(host, timeUp.isDone() ? null : watch).ifPresent(answer::complete);
        }
        return answer.isDone();
    }
}
