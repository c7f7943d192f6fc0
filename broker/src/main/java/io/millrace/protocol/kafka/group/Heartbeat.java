package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.HostView;
import io.millrace.protocol.kafka.api.ApiCall;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One heartbeat in a group whose partitions the broker divides. It looks at the group, and makes only the calls that are
 * needed, in this order: to subscribe, to set new targets, to take the member a step toward its own. Most need none.
 */
public final class Heartbeat {
    /** The epoch with which a member leaves for good. */
    public static final int LEAVING = -1;

    private enum Stage {
        SUBSCRIBE,
        REVIEW,
        RECONCILE
    }

    private interface Next {
        CompletableFuture<Reconcile.Result> run();
    }

    private final ApiCall call;
    private final Sessions sessions;
    private final Reconcile claim;
    private final Subscription.Change change;

    public Heartbeat(ApiCall call, Sessions sessions, Reconcile claim, Subscription.Change change) {
        this.call = call;
        this.sessions = sessions;
        this.claim = claim;
        this.change = change;
    }

    public CompletableFuture<Reconcile.Result> answer() {
        if (claim.epoch() < 0) {
            return leave();
        }
        return claim.isJoining() ? subscribe() : goOn(Stage.SUBSCRIBE);
    }

    private CompletableFuture<Reconcile.Result> leave() {
        return call.caller()
                .call(new LeaveGroup(claim.group(), List.of(claim.member()), claim.epoch() == AssignedView.Member.AWAY))
                .thenApply(outcomes -> {
                    Coordination.error(outcomes, 0).maybeThrow();
                    return new Reconcile.Result(claim.epoch(), null, 0);
                });
    }

    private CompletableFuture<Reconcile.Result> goOn(Stage stage) {
        return Coordination.ask(call, host -> look(host, stage)).thenCompose(Next::run);
    }

    private Next look(HostView host, Stage stage) {
        AssignedView group = (AssignedView) Coordination.require(call, host, claim.group(), claim.type());
        AssignedView.Member member = group.check(claim);
        Subscription current = member.subscription();
        sessions.heard(claim.group(), claim.member().id());
        if (stage == Stage.SUBSCRIBE && !change.applyTo(current).equals(current)) {
            return this::subscribe;
        }
        if (stage != Stage.RECONCILE && !group.isReviewed()) {
            Review review = new Review(host, claim.group(), group, call.ids());
            if (claim.isJoining()) {
                review.postponePatternOf(member);
            }
            return () -> review.carryOut(call.caller()).thenCompose(done -> goOn(Stage.RECONCILE));
        }
        Reconcile.Result settled = group.answerIfSettled(claim);
        return () -> settled == null ? call.caller().call(claim) : CompletableFuture.completedFuture(settled);
    }

    private CompletableFuture<Reconcile.Result> subscribe() {
        return call.caller()
                .call(new Subscribe(claim, Coordination.client(call), change))
                .thenCompose(done -> goOn(Stage.REVIEW));
    }
}
