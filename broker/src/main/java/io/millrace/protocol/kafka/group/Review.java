package io.millrace.protocol.kafka.group;

import io.millrace.codec.Mixer;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.AssignedView.Extent;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.StreamView;
import io.millrace.node.Caller;
import io.millrace.protocol.kafka.api.Ids;
import io.millrace.protocol.kafka.api.Patterns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.internals.Topic;

/** Finds out whether a group's targets still fit its members and the streams, and sets new ones if not. */
final class Review {
    private record Seen(long id, MemberRef ref, Subscription subscription, List<PartitionId> target) {}

    private final String name;
    private final AssignedView group;
    private final Ids ids;
    private final int epoch;
    private final boolean isShared;
    private final boolean hasTargets;
    private final long streamsHash;
    private final long circumstances;
    private final List<Seen> members;
    private final Map<String, Extent> topics;

    /** As on Kafka, patterns match what the client may see whose heartbeat this is. */
    private final List<String> visible = new ArrayList<>();

    private String postponedPattern = "";

    /** Within a query. It copies what it needs, as patterns and assignors may take too long for the engine's thread. */
    Review(HostView host, String name, AssignedView group, Ids ids) {
        this.name = name;
        this.group = group;
        this.ids = ids;
        this.epoch = group.epoch();
        this.isShared = group.type() == GroupType.SHARE;
        this.hasTargets = group.targetEpoch() == epoch;
        this.streamsHash = group.streamsHash();
        this.circumstances = group.circumstances();
        this.members = group.sessions().stream()
                .map(each -> new Seen(each.id(), each.ref(), each.subscription(), each.target()))
                .toList();
        this.topics = new HashMap<>(group.namedStreams());
        if (members.stream().anyMatch(member -> !member.subscription().pattern().isEmpty())) {
            for (StreamView stream : host.streams()) {
                visible.add(stream.name());
                topics.put(
                        stream.name(),
                        new Extent(stream.id(), stream.partitions().size()));
            }
        }
    }

    /** As on Kafka, a newcomer gets the topics that it names at once, and those of a pattern new to the group a heartbeat later. */
    void postponePatternOf(AssignedView.Member newcomer) {
        Subscription wanted = newcomer.subscription();
        boolean isNew = members.stream()
                        .filter(member -> member.subscription().pattern().equals(wanted.pattern()))
                        .count()
                == 1;
        if (isNew && newcomer.target().isEmpty() && wanted.streams().stream().anyMatch(topics::containsKey)) {
            postponedPattern = wanted.pattern();
        }
    }

    CompletableFuture<?> carryOut(Caller caller) {
        return caller.read(this::divideIfStale)
                .thenCompose(targets -> targets.isPresent()
                        ? caller.call(targets.get())
                        : caller.query(host -> {
                            group.noteReviewed(circumstances);
                            return Reply.DONE;
                        }));
    }

    private Optional<SetTargets> divideIfStale() {
        Map<String, List<String>> matches = new HashMap<>();
        Map<List<Object>, Set<Uuid>> resolved = new HashMap<>();
        Map<Uuid, Integer> sizes = new HashMap<>();
        List<Division.Taker> takers = new ArrayList<>();
        for (Seen member : members) {
            Subscription wanted = member.subscription();
            Set<Uuid> subscribed = resolved.computeIfAbsent(List.of(wanted.streams(), wanted.pattern()), absent -> {
                List<String> names = new ArrayList<>(wanted.streams());
                names.addAll(matches.computeIfAbsent(wanted.pattern(), this::matching));
                return resolve(names, sizes);
            });
            takers.add(new Division.Taker(member.ref(), subscribed, member.target()));
        }
        // A postponed pattern spoils the hash, so that the next review divides again.
        long hash = postponedPattern.length()
                + sizes.entrySet().stream()
                        .mapToLong(topic ->
                                Mixer.mix(Mixer.mix(ids.stream(topic.getKey()).id()) + topic.getValue()))
                        .sum();
        if (hasTargets && hash == streamsHash) {
            return Optional.empty();
        }
        String assignor = isShared
                ? Division.SHARING
                : Division.choose(members.stream()
                        .map(member -> member.subscription().assignor())
                        .toList());
        Map<String, List<PartitionId>> parts = new Division(ids, takers, sizes).divide(assignor);
        return Optional.of(new SetTargets(
                name,
                group.id(),
                epoch,
                hash,
                assignor,
                members.stream()
                        .map(member -> new SetTargets.Target(
                                member.id(), parts.getOrDefault(member.ref().id(), List.of())))
                        .toList()));
    }

    private List<String> matching(String pattern) {
        return pattern.isEmpty() || pattern.equals(postponedPattern)
                ? List.of()
                : visible.stream()
                        .filter(Topic::isValid)
                        .filter(Patterns.compile(pattern))
                        .toList();
    }

    /** Returns the ids of those that exist, and notes their sizes. */
    private Set<Uuid> resolve(List<String> names, Map<Uuid, Integer> sizes) {
        Set<Uuid> found = new HashSet<>();
        for (String each : names) {
            Extent topic = topics.get(each);
            if (topic != null) {
                found.add(ids.topic(topic.stream()));
                sizes.put(ids.topic(topic.stream()), topic.partitions());
            }
        }
        return found;
    }
}
