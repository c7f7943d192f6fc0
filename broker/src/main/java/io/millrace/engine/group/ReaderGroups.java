package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;
import static io.millrace.engine.command.Refusal.Reason.GROUP_FULL;
import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_GROUP;

import io.millrace.engine.command.group.ConfigureGroup;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.stream.Streams;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.GroupsView;
import io.millrace.engine.view.Watch;
import io.millrace.store.Store;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The groups of one virtual host. Those of all types share one namespace. */
public final class ReaderGroups implements GroupsView {
    private final Context context;
    private final long hostId;
    private final Streams streams;
    private final GroupSettings settings;
    private final SortedMap<String, Group> byName = new TreeMap<>();
    private final SortedMap<String, Group> occupied = new TreeMap<>();
    private final Set<Watch> watches = new LinkedHashSet<>();
    private long bytes;

    /** Since this engine started, so only queries may use it. */
    private long streamChanges;

    public ReaderGroups(Context context, long hostId, Streams streams) {
        this.context = context;
        this.hostId = hostId;
        this.streams = streams;
        this.settings = new GroupSettings(context, hostId);
    }

    /** Reads all but the members. Call it before the transactions are read. */
    public static void load(Context context, Restored restored, LongFunction<ReaderGroups> groupsOfHost) {
        Store store = context.store();
        GroupSettings.load(store, id -> groupsOfHost.apply(id).settings);
        store.load(Stored.GROUP, saved -> {
            Group group = restored.add(new Group(context, saved, groupsOfHost));
            group.owner().byName.put(group.name(), group);
        });
        store.load(Stored.PENDING_OFFSETS, saved -> {
            PendingOffsets pending = restored.add(new PendingOffsets(store, saved, restored));
            pending.attach();
        });
    }

    /** Call it once the clients are read, for whom members may be waiting. */
    public static void loadMembers(Context context, Restored restored) {
        Store store = context.store();
        store.load(
                Stored.CLASSIC_MEMBERSHIP,
                saved -> restored.add(new ClassicMembership(context, saved, restored))
                        .attach());
        store.load(
                Stored.ASSIGNED_MEMBERSHIP,
                saved -> restored.add(new AssignedMembership(context, saved, restored))
                        .attach());
        store.load(Stored.CLASSIC_MEMBER, saved -> {
            ClassicMembership membership =
                    restored.get(ClassicMembership.class, saved.state().number());
            membership.add(new ClassicMember(membership, saved, restored));
        });
        store.load(Stored.ASSIGNED_MEMBER, saved -> {
            AssignedMembership membership =
                    restored.get(AssignedMembership.class, saved.state().number());
            membership.restore(new AssignedMember(membership, saved));
        });
    }

    @Override
    public GroupRules rules() {
        return context.progress().groupRules();
    }

    @Override
    public Collection<? extends GroupView> all() {
        return byName.values();
    }

    @Override
    public Collection<? extends GroupView> occupied() {
        return occupied.values();
    }

    @Override
    public void watchOccupied(Watch watch) {
        watch.join(watches);
    }

    @Override
    public @Nullable Group find(String name) {
        return byName.get(name);
    }

    @Override
    public SortedMap<String, String> settings(String name) {
        return settings.of(name);
    }

    @Override
    public Collection<String> configured() {
        return settings.names();
    }

    public void configure(ConfigureGroup request) {
        settings.configure(request);
    }

    public void deleteAll() {
        List.copyOf(byName.values()).forEach(Group::delete);
        occupied.clear();
        settings.deleteAll();
    }

    public void onRulesChanged() {
        byName.values().forEach(group -> group.reviewBy(context.nowMillis()));
    }

    /** A stream has come, grown or gone. */
    public void onStreamChanged(Stream stream) {
        streamChanges++;
        if (stream.isDeleted()) {
            context.spendWork(byName.size() / 16);
            byName.values().forEach(group -> group.onStreamDeleted(stream.id()));
        }
    }

    public Group require(String name) {
        Group group = byName.get(name);
        if (group == null) {
            throw UNKNOWN_GROUP.because("Group " + name + " not found.");
        }
        return group;
    }

    /** Refuses if the group, which need not exist yet, cannot take this much more memory. */
    public void requireRoom(String name, long moreBytes) {
        GroupRules.Limits limits = rules().limits();
        Group group = byName.get(name);
        if (group == null && byName.size() >= limits.groups()) {
            throw AGAINST_POLICY.because("the broker has reached its limit of " + limits.groups() + " groups");
        }
        long wanted = moreBytes + (group == null ? Group.weightOf(name) : 0);
        if (wanted > 0 && (group == null ? 0 : group.bytes()) + wanted > limits.groupBytes()) {
            throw GROUP_FULL.because("group '" + name + "' would pass the limit of " + limits.groupBytes() + " bytes");
        }
        if (wanted > 0 && bytes + wanted > limits.totalBytes()) {
            throw GROUP_FULL.because("all groups together would pass the limit of " + limits.totalBytes() + " bytes");
        }
    }

    /** Creates the group, or changes its type, which drops its members. Call {@link #requireRoom} first. */
    public Group open(String name, GroupType type) {
        Group group = byName.get(name);
        if (group == null) {
            group = new Group(context, this, name);
            byName.put(name, group);
        } else if (group.membership().type() == type) {
            return group;
        } else {
            group.membership().delete();
        }
        Membership<?> membership = switch (type) {
            case CLASSIC -> new ClassicMembership(context, group);
            case CONSUMER, SHARE -> new AssignedMembership(context, group, type);
        };
        membership.attach();
        return group;
    }

    void forget(Group group) {
        byName.remove(group.name());
    }

    void setOccupied(Group group, boolean isOccupied) {
        if (!isOccupied) {
            occupied.remove(group.name());
        } else if (occupied.put(group.name(), group) == null) {
            Watch.tell(watches, Long.MAX_VALUE);
        }
    }

    /** The value in force of one of the rules' tunables. */
    public int tunable(String group, String setting) {
        return settings.tunable(settings.of(group), setting);
    }

    void addBytes(long change) {
        bytes += change;
    }

    long streamChanges() {
        return streamChanges;
    }

    Streams streams() {
        return streams;
    }

    Context context() {
        return context;
    }

    long hostId() {
        return hostId;
    }
}
