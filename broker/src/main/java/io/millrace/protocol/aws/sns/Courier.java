package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.Connect;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.TopicsView;
import io.millrace.engine.view.Watch;
import io.millrace.node.LinkLostException;
import io.millrace.node.Node;
import io.millrace.protocol.aws.AwsSettings;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works off the mailboxes of topics, as an ordinary consumer. Every node has one, and the engine serves one of them from each
 * mailbox. It has a thread of its own, and is a client of the engine only once there is a mailbox.
 */
public final class Courier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Courier.class);

    /** A watch tells of a new mailbox sooner, but is lost if the node replaces its state. */
    private static final long REVIEW_MILLIS = 10_000;

    private static final long RETRY_MILLIS = 1_000;

    private final AwsSettings settings;
    private final Node node;
    private final ScheduledThreadPoolExecutor thread;
    private final AtomicBoolean isWoken = new AtomicBoolean();
    private final Watch watch = new Watch(() -> soon(this::review));
    private @Nullable ScheduledFuture<?> nextReview;
    private @Nullable Round round;

    public Courier(AwsSettings settings, Node node) {
        this.settings = settings;
        this.node = node;
        this.thread = new ScheduledThreadPoolExecutor(
                1, new DefaultThreadFactory("millrace-courier", true), new ThreadPoolExecutor.DiscardPolicy());
        thread.setRemoveOnCancelPolicy(true);
    }

    /** Call it once the node takes clients. */
    public void start() {
        soon(this::review);
    }

    /** Call it once the node has stopped, so that what is under way counts as lost by the broker. */
    @Override
    public void close() {
        thread.shutdownNow();
    }

    /** From any thread. */
    void soon(Runnable work) {
        var unused = after(0, work);
    }

    /** From any thread. If the work fails, the round ends, and its messages go back to their mailboxes. */
    ScheduledFuture<?> after(long nanos, Runnable work) {
        return thread.schedule(() -> carryOut(work), nanos, TimeUnit.NANOSECONDS);
    }

    /** From any thread: the round has something to do. */
    void wake() {
        if (!isWoken.getAndSet(true)) {
            soon(() -> {
                isWoken.set(false);
                if (round != null) {
                    round.turn();
                }
            });
        }
    }

    /** Waits for this node's replica to answer. */
    <T> T ask(Function<HostView, T> question) {
        try {
            return node.query(settings.virtualHost(), question).get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new CompletionException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LinkLostException();
        }
    }

    void reviewIn(long millis) {
        if (nextReview != null) {
            nextReview.cancel(false);
        }
        nextReview = after(TimeUnit.MILLISECONDS.toNanos(millis), this::review);
    }

    private void review() {
        reviewIn(REVIEW_MILLIS);
        List<TopicsView.MailboxState> mailboxes = ask(host -> {
            watch.cancel();
            return host.topics().mailboxes(watch);
        });
        if (round == null && !mailboxes.isEmpty()) {
            round = new Round(this, settings, node.connect(new Connect(settings.virtualHost(), ""), this::wake));
        }
        if (round != null) {
            round.follow(mailboxes);
            round.turn();
        }
    }

    private void carryOut(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            if (!(e instanceof LinkLostException)) {
                LOG.error("Messages for subscriptions could not be delivered, and will be tried again", e);
            }
            if (round != null) {
                round.close();
                round = null;
            }
            reviewIn(RETRY_MILLIS);
        }
    }
}
