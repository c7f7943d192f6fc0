package io.millrace.protocol.kafka.group;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.protocol.kafka.api.Ids;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.MemberSubscription;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.RangeAssignor;
import org.apache.kafka.coordinator.group.assignor.SimpleAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;

/** Shows a group to one of Kafka's assignors. Every node has every partition, so racks play no part. */
final class Division implements GroupSpec, SubscribedTopicDescriber {
    /** The first is the default. */
    static final List<String> ASSIGNORS = List.of(UniformAssignor.NAME, RangeAssignor.NAME);

    /** The only one for share groups. */
    static final String SHARING = "simple";

    /** @param target the one that it has so far */
    record Taker(MemberRef ref, Set<Uuid> subscribedTopicIds, List<PartitionId> target) implements MemberSubscription {
        @Override
        public Optional<String> rackId() {
            return Optional.empty();
        }

        @Override
        public Optional<String> instanceId() {
            return ref.isStatic() ? Optional.of(ref.instance()) : Optional.empty();
        }
    }

    private final Ids ids;
    private final Map<Uuid, Integer> sizes;
    private final Map<String, Taker> takers = new LinkedHashMap<>();
    private final Map<String, Map<Uuid, Set<Integer>>> kept = new HashMap<>();
    private final Set<PartitionId> taken = new HashSet<>();

    /** @param sizes how many partitions each subscribed topic has */
    Division(Ids ids, List<Taker> members, Map<Uuid, Integer> sizes) {
        this.ids = ids;
        this.sizes = sizes;
        for (Taker member : members) {
            Map<Uuid, Set<Integer>> own = new HashMap<>();
            for (PartitionId partition : member.target()) {
                Uuid topic = ids.topic(partition.stream());
                if (member.subscribedTopicIds().contains(topic)) {
                    own.computeIfAbsent(topic, absent -> new HashSet<>()).add(partition.index());
                    taken.add(partition);
                }
            }
            takers.put(member.ref().id(), member);
            // An assignor goes by this class of map to tell what it must copy.
            kept.put(member.ref().id(), Collections.unmodifiableMap(own));
        }
    }

    /** The one that most members ask for. */
    static String choose(List<String> wishes) {
        return Collections.max(ASSIGNORS, Comparator.comparingInt(name -> Collections.frequency(wishes, name)));
    }

    /** By member id. */
    Map<String, List<PartitionId>> divide(String assignorName) {
        PartitionAssignor assignor = switch (assignorName) {
            case RangeAssignor.NAME -> new RangeAssignor();
            case SHARING -> new SimpleAssignor();
            default -> new UniformAssignor();
        };
        Map<String, List<PartitionId>> parts = new HashMap<>();
        assignor.assign(this, this).members().forEach((member, assignment) -> {
            List<PartitionId> part = new ArrayList<>();
            assignment.partitions().forEach((topic, indexes) -> indexes.forEach(index -> part.add(idOf(topic, index))));
            Collections.sort(part);
            parts.put(member, part);
        });
        return parts;
    }

    @Override
    public Collection<String> memberIds() {
        return takers.keySet();
    }

    @Override
    public SubscriptionType subscriptionType() {
        boolean allReadAll = takers.values().stream()
                .allMatch(taker -> taker.subscribedTopicIds().size() == sizes.size());
        return allReadAll ? SubscriptionType.HOMOGENEOUS : SubscriptionType.HETEROGENEOUS;
    }

    @Override
    public boolean isPartitionAssigned(Uuid topic, int index) {
        return taken.contains(idOf(topic, index));
    }

    @Override
    public boolean isPartitionAssignable(Uuid topic, int index) {
        return true;
    }

    @Override
    public MemberSubscription memberSubscription(String memberId) {
        return requireNonNull(takers.get(memberId));
    }

    @Override
    public MemberAssignment memberAssignment(String memberId) {
        Map<Uuid, Set<Integer>> own = requireNonNull(kept.get(memberId));
        return () -> own;
    }

    @Override
    public int numPartitions(Uuid topic) {
        return sizes.getOrDefault(topic, -1);
    }

    @Override
    public Set<String> racksForPartition(Uuid topic, int index) {
        return Set.of();
    }

    private PartitionId idOf(Uuid topic, int index) {
        return new PartitionId(ids.stream(topic).id(), index);
    }
}
