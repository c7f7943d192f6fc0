package io.millrace.federation;

import io.millrace.engine.view.Watch;
import io.millrace.node.Authenticator;
import io.millrace.node.LinkLostException;
import io.millrace.node.Node;
import io.millrace.protocol.amqp091.AmqpServer;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Promise;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches for links. Only once there is one does it load the rest. It has no thread, and works on one of the sockets' loops. */
public final class Federation {
    private static final Logger LOG = LoggerFactory.getLogger(Federation.class);

    /** A watch tells of a new link sooner, but is lost if the node replaces its state. */
    private static final long IDLE_REVIEW_MILLIS = 10_000;

    private static final long REVIEW_MILLIS = 1_000;
    private static final long CLOSE_MILLIS = 3_000;

    private final Node node;
    private final EventLoop loop;
    private final AmqpServer amqp;
    private final Authenticator authenticator;
    private final String administrator;
    private final Watch watch = new Watch(this::start);
    private @Nullable Shovels shovels;
    private @Nullable Future<?> nextReview;
    private boolean isReviewing;
    private boolean isReviewWanted;
    private volatile boolean closed;

    /** @param administrator owns the links that no user has set up */
    public Federation(Node node, EventLoop loop, AmqpServer amqp, Authenticator authenticator, String administrator) {
        this.node = node;
        this.loop = loop;
        this.amqp = amqp;
        this.authenticator = authenticator;
        this.administrator = administrator;
    }

    /** From any thread, once the node takes clients. */
    public void start() {
        if (!closed) {
            loop.execute(this::review);
        }
    }

    /** Call it before the node stops, so that what is under way can be settled. */
    public void close() {
        closed = true;
        Promise<Boolean> stopped = loop.newPromise();
        loop.execute(() -> {
            CompletableFuture<?> stopping = shovels == null ? CompletableFuture.completedFuture(true) : shovels.close();
            var unused = stopping.whenComplete((done, failure) -> stopped.trySuccess(true));
        });
        stopped.awaitUninterruptibly(CLOSE_MILLIS);
    }

    /** One at a time, so that each sees what the one before has claimed. */
    private void review() {
        isReviewWanted = isReviewing;
        if (isReviewing || closed) {
            return;
        }
        isReviewing = true;
        var unused = node.survey(catalog -> {
                    watch.cancel();
                    catalog.watchParameters(watch);
                    return Survey.of(catalog);
                })
                .thenComposeAsync(this::follow, loop)
                .whenCompleteAsync(this::afterReview, loop);
    }

    /** Gives whether there are links. */
    private CompletableFuture<Boolean> follow(Survey survey) {
        if (closed || (shovels == null && survey.links().isEmpty())) {
            return CompletableFuture.completedFuture(false);
        }
        if (shovels == null) {
            Dialler dialler = new Dialler(loop, amqp, authenticator::directory);
            shovels = new Shovels(new Surroundings(node, loop, dialler, this::start), administrator);
        }
        return shovels.follow(survey).thenApply(done -> !survey.links().isEmpty());
    }

    private void afterReview(@Nullable Boolean hasLinks, @Nullable Throwable failure) {
        isReviewing = false;
        if (failure != null && !(failure.getCause() instanceof LinkLostException)) {
            LOG.error("The links could not be reviewed", failure);
        }
        if (failure != null && shovels != null) {
            var unused = shovels.giveUp();
        }
        if (nextReview != null) {
            nextReview.cancel(false);
        }
        long millis = isReviewWanted && failure == null
                ? 0
                : Boolean.FALSE.equals(hasLinks) ? IDLE_REVIEW_MILLIS : REVIEW_MILLIS;
        nextReview = loop.schedule(this::review, millis, TimeUnit.MILLISECONDS);
    }
}
