package io.millrace.protocol.kafka.share;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Reply;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.Range;
import io.millrace.engine.command.share.SharePolicy;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.PartitionView;
import io.millrace.engine.view.SharesView;
import io.millrace.engine.view.Watch;
import io.millrace.protocol.kafka.api.ApiCall;
import io.millrace.protocol.kafka.api.KafkaErrors;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchResponseData.AcquiredRecords;
import org.apache.kafka.common.message.ShareFetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * Waits for records and locks them, for one ShareFetch request. Waiting writes nothing. Once something is free, the batches
 * are read and offered to the engine; if rivals were quicker, it looks again.
 */
final class Harvest {
    private static final byte RECORD_LIMIT_MODE = 1;

    /** A menu has enough for this many members that ask at the same moment. */
    private static final int MAX_RIVALS = 8;

    private static final int MIN_MENU_OFFSETS = 32;
    private static final int MAX_MENU_OFFSETS = 10_000;

    /** What to do after a look, on the connection's thread. It returns whether the request can be answered. */
    private interface Step {
        CompletableFuture<Boolean> run();
    }

    private final ApiCall call;
    private final ShareFetchRequestData request;
    private final ShareSession session;
    private final Function<Place, PartitionData> results;
    private final CompletableFuture<Reply> finished = new CompletableFuture<>();
    private long deadlineNanos;

    /** @param results a partition's entry in the response, which it adds if need be */
    Harvest(ApiCall call, ShareFetchRequestData request, ShareSession session, Function<Place, PartitionData> results) {
        this.call = call;
        this.request = request;
        this.session = session;
        this.results = results;
        this.deadlineNanos =
                System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(call.boundedWaitMillis(request.maxWaitMs()));
    }

    static void checkMode(byte mode) {
        if (mode < 0 || mode > RECORD_LIMIT_MODE) {
            throw new InvalidRequestException("there is no acquire mode " + mode);
        }
    }

    CompletableFuture<?> run() {
        lookAgain();
        return finished;
    }

    private void lookAgain() {
        List<Place> places = session.inTurn();
        long waitMillis = TimeUnit.NANOSECONDS.toMillis(deadlineNanos - System.nanoTime());
        var unused = call.caller()
                .<Step>poll(waitMillis, (host, watch) -> look(host, places, watch))
                .thenCompose(Step::run)
                .thenAccept(isDone -> {
                    if (isDone) {
                        finished.complete(Reply.DONE);
                    } else {
                        lookAgain();
                    }
                })
                .exceptionally(this::fail);
    }

    private @Nullable Void fail(Throwable failure) {
        finished.completeExceptionally(failure);
        return null;
    }

    private Optional<Step> look(HostView host, List<Place> places, @Nullable Watch watch) {
        List<Place> unknown = places.stream()
                .filter(place -> host.partition(place.ref(call.ids())) == null)
                .toList();
        if (!unknown.isEmpty()) {
            return Optional.of(() -> reportUnknown(unknown));
        }
        if (request.maxRecords() <= 0) {
            return Optional.of(Harvest::giveUp);
        }
        if (!host.shares().isMember(request.groupId(), request.memberId())) {
            return watch == null ? Optional.of(Harvest::giveUp) : Optional.empty();
        }
        Map<Place, SharesView.Share> shares = new LinkedHashMap<>();
        Map<Place, PartitionView> unread = new LinkedHashMap<>();
        for (Place place : places) {
            SharesView.Share share = host.shares().find(request.groupId(), place.id(call.ids()));
            if (share == null) {
                unread.put(place, requireNonNull(host.partition(place.ref(call.ids()))));
            } else {
                shares.put(place, share);
            }
        }
        if (!unread.isEmpty()) {
            FirstOffsets first = new FirstOffsets(call.caller(), host, request.groupId(), List.copyOf(unread.values()));
            return Optional.of(() -> KafkaErrors.outcome(first.set()).thenApply(error -> {
                if (error.isFailure()) {
                    unread.keySet().forEach(place -> report(place, error));
                }
                return false;
            }));
        }
        return lookForRecords(host, shares, watch);
    }

    private Optional<Step> lookForRecords(HostView host, Map<Place, SharesView.Share> shares, @Nullable Watch watch) {
        SharePolicy policy = host.shares().policy(request.groupId());
        long rivals = Math.min(
                MAX_RIVALS,
                requireNonNull(host.groups().find(request.groupId()))
                        .membership()
                        .sessions()
                        .size());
        long offsetsLeft = Math.max(MIN_MENU_OFFSETS, Math.min(MAX_MENU_OFFSETS, rivals * request.maxRecords()));
        long budget = Math.min(
                rivals * Math.max(1, request.maxBytes()), call.caller().link().readBudget());
        long bytes = 0;
        List<Survey> surveys = new ArrayList<>();
        for (Map.Entry<Place, SharesView.Share> each : shares.entrySet()) {
            List<Range> free =
                    offsetsLeft > 0 && bytes < budget ? each.getValue().free(policy) : List.of();
            if (!free.isEmpty()) {
                Survey survey = new Survey(
                        each.getKey(),
                        each.getValue().partition(),
                        free,
                        offsetsLeft,
                        budget - bytes,
                        policy.committedOnly());
                surveys.add(survey);
                offsetsLeft -= survey.count();
                bytes += Math.max(1, survey.bytes());
            }
        }
        long missingBytes = Math.max(1, Math.min(request.minBytes(), budget)) - bytes;
        if (watch != null && missingBytes > 0 && offsetsLeft > 0) {
            surveys.forEach(Survey::close);
            watch.awaitBytes(missingBytes);
            shares.values().forEach(share -> share.watch(watch, policy));
            return Optional.empty();
        }
        if (surveys.isEmpty()) {
            return Optional.of(Harvest::giveUp);
        }
        Runnable release = call.caller().link().holdForSending(bytes);
        return Optional.of(
                () -> acquire(surveys).thenApply(any -> any || watch == null).whenComplete((isDone, failure) -> {
                    surveys.forEach(Survey::close);
                    release.run();
                }));
    }

    private static CompletableFuture<Boolean> giveUp() {
        return CompletableFuture.completedFuture(true);
    }

    /** A replica that lags would take a new partition for unknown. */
    private CompletableFuture<Boolean> reportUnknown(List<Place> suspects) {
        return call.caller()
                .queryCurrent(host -> {
                    Map<Place, Errors> errors = new LinkedHashMap<>();
                    for (Place place : suspects) {
                        if (call.isUnreadable(place.ref(call.ids()).stream())) {
                            errors.put(place, Errors.TOPIC_AUTHORIZATION_FAILED);
                        } else if (host.partition(place.ref(call.ids())) == null) {
                            errors.put(place, KafkaErrors.unknown(host, place.ref(call.ids())));
                        }
                    }
                    return errors;
                })
                .thenApply(errors -> {
                    errors.forEach((place, error) -> report(place, new ApiError(error)));
                    return false;
                });
    }

    /** The partition leaves the session, and the others are not waited for. */
    private void report(Place place, ApiError error) {
        results.apply(place).setErrorCode(error.error().code()).setErrorMessage(error.message());
        session.remove(place);
        deadlineNanos = System.nanoTime();
    }

    /** Returns whether it got any. */
    private CompletableFuture<Boolean> acquire(List<Survey> surveys) {
        return reading(surveys, () -> surveys.stream().map(Survey::read).toList())
                .thenCompose(menus -> call.caller()
                        .call(new Acquire(
                                request.groupId(),
                                request.memberId(),
                                request.maxRecords(),
                                request.maxBytes(),
                                request.shareAcquireMode() != RECORD_LIMIT_MODE,
                                menus)))
                .thenCompose(result -> result.grants().isEmpty()
                        ? CompletableFuture.completedFuture(false)
                        : reading(surveys, () -> gather(surveys, result.grants())));
    }

    private boolean gather(List<Survey> surveys, List<Acquire.Grant> grants) {
        Map<PartitionId, List<Acquire.Grant>> byPartition =
                grants.stream().collect(Collectors.groupingBy(Acquire.Grant::partition));
        for (Survey survey : surveys) {
            List<Acquire.Grant> own = byPartition.get(survey.partition());
            if (own != null) {
                ByteBuf bytes = call.peer().allocator().directBuffer();
                call.afterResponse(bytes::release);
                results.apply(survey.place())
                        .setRecords(survey.gather(
                                own.stream().map(Acquire.Grant::offsets).toList(), bytes))
                        .setAcquiredRecords(own.stream()
                                .map(grant -> new AcquiredRecords()
                                        .setFirstOffset(grant.offsets().from())
                                        .setLastOffset(grant.offsets().to() - 1)
                                        .setDeliveryCount((short) grant.deliveries()))
                                .toList());
                call.afterResponse(call.caller().link().holdForSending(bytes.readableBytes()));
            }
        }
        return true;
    }

    private <T> CompletableFuture<T> reading(List<Survey> surveys, Supplier<T> work) {
        return surveys.stream().allMatch(Survey::isInMemory)
                ? CompletableFuture.supplyAsync(work, Runnable::run)
                : call.caller().read(surveys.stream().anyMatch(Survey::isOld), work);
    }
}
