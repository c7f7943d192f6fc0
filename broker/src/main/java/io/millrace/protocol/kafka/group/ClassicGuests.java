package io.millrace.protocol.kafka.group;

import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Serves classic members in a group of the consumer protocol, as during a rolling upgrade. None of them leads. A join takes
 * its member one step toward its target, a sync tells it where it stands, and a heartbeat asks it to join when there is a
 * step to take. Its epoch is its generation.
 */
final class ClassicGuests {
    private final ApiCall call;
    private final Sessions sessions;
    private final String name;

    ClassicGuests(ApiCall call, Sessions sessions, String name) {
        this.call = call;
        this.sessions = sessions;
        this.name = name;
    }

    /** For a join that the engine has refused. The refusal stands unless the group's protocol was its cause. */
    CompletableFuture<JoinGroup.Result> join(JoinGroup request, Throwable refusal) {
        Offer offer = request.offer();
        if (!KafkaErrors.of(refusal).is(Errors.INCONSISTENT_GROUP_PROTOCOL)
                || offer.streams() == null
                || offer.protocols().isEmpty()) {
            throw new CompletionException(refusal);
        }
        MemberRef asker = request.member();
        boolean isNew = asker.id().isEmpty();
        MemberRef member = isNew ? new MemberRef(request.newId(), asker.instance()) : asker;
        List<TopicPartition> owned = ConsumerMetadata.owned(
                        offer.protocols().get(0).metadata())
                .orElseThrow(() -> new CompletionException(refusal));
        return call.caller()
                .query(host -> {
                    AssignedView group = find(host);
                    if (group == null) {
                        throw new CompletionException(refusal);
                    }
                    if (!isNew && asker.isStatic()) {
                        // One that has been replaced must not take its place back.
                        var unused = group.check(claim(asker, null));
                    }
                    return claim(member, ConsumerMetadata.resolve(host, owned));
                })
                .thenCompose(claim -> isNew && request.confirmsId() && !asker.isStatic()
                        ? CompletableFuture.completedFuture(JoinGroup.Result.onlyId(member.id()))
                        : step(claim, offer));
    }

    /** Likewise for a sync. */
    CompletableFuture<SyncGroup.Result> sync(SyncGroup request, Throwable refusal) {
        if (!KafkaErrors.of(refusal).is(Errors.UNKNOWN_MEMBER_ID)) {
            throw new CompletionException(refusal);
        }
        return inClassicTerms(call.caller().query(host -> {
            AssignedView.Member member = check(require(host), request.member(), request.generation());
            return new SyncGroup.Result(
                    request.protocolType(), request.protocol(), ConsumerMetadata.assignment(host, member.assigned()));
        }));
    }

    /** Whether the member must join again. */
    CompletableFuture<Boolean> heartbeat(MemberRef member, int generation) {
        return inClassicTerms(beat(member, generation, true));
    }

    /** Null unless the group is of the consumer protocol. */
    @Nullable
    AssignedView find(HostView host) {
        GroupView group = Coordination.find(call, host, name);
        return group != null && group.membership().type() == GroupType.CONSUMER
                ? (AssignedView) group.membership()
                : null;
    }

    private CompletableFuture<JoinGroup.Result> step(Reconcile claim, Offer offer) {
        return inClassicTerms(new Heartbeat(call, sessions, claim, Subscription.Change.of(offer)).answer())
                .thenApply(result -> new JoinGroup.Result(
                        claim.member().id(),
                        result.epoch(),
                        offer.protocolType(),
                        offer.protocols().get(0).name(),
                        "",
                        false,
                        List.of()));
    }

    private CompletableFuture<Boolean> beat(MemberRef member, int generation, boolean mayReview) {
        return Coordination.ask(call, host -> look(host, member, generation, mayReview))
                .thenCompose(Supplier::get);
    }

    private Supplier<CompletableFuture<Boolean>> look(HostView host, MemberRef ref, int generation, boolean mayReview) {
        AssignedView group = require(host);
        AssignedView.Member member = check(group, ref, generation);
        if (mayReview && !group.isReviewed()) {
            Review review = new Review(host, name, group, call.ids());
            return () -> review.carryOut(call.caller()).thenCompose(done -> beat(ref, generation, false));
        }
        Reconcile stillReadingAll = claim(ref, null);
        if (!Set.copyOf(member.target()).containsAll(member.assigned())
                && group.answerIfSettled(stillReadingAll) == null) {
            // This starts the time in which it must give partitions up.
            return () -> call.caller().call(stillReadingAll).thenApply(told -> true);
        }
        boolean hasStep = group.answerIfSettled(claim(ref, List.of())) == null;
        return () -> CompletableFuture.completedFuture(hasStep);
    }

    private AssignedView require(HostView host) {
        AssignedView group = find(host);
        if (group == null) {
            throw Errors.UNKNOWN_MEMBER_ID.exception();
        }
        return group;
    }

    private AssignedView.Member check(AssignedView group, MemberRef ref, int generation) {
        AssignedView.Member member = group.check(claim(ref, null));
        if (!member.subscription().isClassic()) {
            throw Errors.UNKNOWN_MEMBER_ID.exception();
        }
        if (member.epoch() != generation) {
            throw Errors.ILLEGAL_GENERATION.exception();
        }
        sessions.heard(name, ref.id());
        return member;
    }

    /** A join names no generation, so no claim does. */
    private Reconcile claim(MemberRef member, @Nullable List<PartitionId> owned) {
        return new Reconcile(name, GroupType.CONSUMER, member, 0, owned, false);
    }

    private static <T> CompletableFuture<T> inClassicTerms(CompletableFuture<T> attempt) {
        return attempt.exceptionally(failure -> {
            throw switch (KafkaErrors.of(failure).error()) {
                case GROUP_ID_NOT_FOUND, FENCED_MEMBER_EPOCH -> Errors.UNKNOWN_MEMBER_ID.exception();
                default -> KafkaErrors.of(failure).exception();
            };
        });
    }
}
