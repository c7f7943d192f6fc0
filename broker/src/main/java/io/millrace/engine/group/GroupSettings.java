package io.millrace.engine.group;

import static io.millrace.engine.command.Refusal.Reason.AGAINST_POLICY;
import static io.millrace.engine.command.Refusal.Reason.BAD_SETTING;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.group.ConfigureGroup;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The settings that groups have of their own. They belong to the name, so they can be there before a group, and outlast it. */
final class GroupSettings {
    private static final int MAX_CHARACTERS = 2_048;

    private final Context context;
    private final long hostId;
    private final SortedMap<String, OfGroup> byName = new TreeMap<>();

    GroupSettings(Context context, long hostId) {
        this.context = context;
        this.hostId = hostId;
    }

    static void load(Store store, LongFunction<GroupSettings> settingsOfHost) {
        store.load(Stored.GROUP_SETTINGS, saved -> {
            OfGroup own = new OfGroup(store, saved);
            settingsOfHost.apply(own.hostId).byName.put(own.name, own);
        });
    }

    Collection<String> names() {
        return byName.keySet();
    }

    SortedMap<String, String> of(String name) {
        OfGroup own = byName.get(name);
        return own == null ? Collections.emptySortedMap() : own.values;
    }

    /** The operator may have narrowed the bounds since the value was set. */
    int tunable(Map<String, String> values, String setting) {
        GroupRules.Tunable tunable = rules().tunables()
                .getOrDefault(setting, GroupRules.STANDARD.tunables().get(setting));
        requireNonNull(tunable, setting);
        Integer value = parse(values.get(setting));
        return value == null ? tunable.standard() : Math.max(tunable.min(), Math.min(tunable.max(), value));
    }

    void configure(ConfigureGroup request) {
        String name = request.group();
        NavigableMap<String, String> values = request.removeAll() ? new TreeMap<>() : new TreeMap<>(of(name));
        request.removed().forEach(values::remove);
        values.putAll(request.set());
        request.set().forEach(this::checkBounds);
        checkHeartbeat(values, GroupType.CONSUMER);
        checkHeartbeat(values, GroupType.SHARE);
        if (values.entrySet().stream()
                        .mapToLong(
                                each -> each.getKey().length() + each.getValue().length())
                        .sum()
                > MAX_CHARACTERS) {
            throw BAD_SETTING.because("a group's settings may have " + MAX_CHARACTERS + " characters in all");
        }
        if (!values.isEmpty()
                && !byName.containsKey(name)
                && byName.size() >= rules().limits().groups()) {
            throw AGAINST_POLICY.because(
                    "the broker has reached its limit of " + rules().limits().groups() + " groups with settings");
        }
        if (!request.dryRun()) {
            OfGroup old = values.isEmpty()
                    ? byName.remove(name)
                    : byName.put(name, new OfGroup(context.store(), hostId, name, values));
            if (old != null) {
                old.delete();
            }
        }
    }

    void deleteAll() {
        byName.values().forEach(OfGroup::delete);
        byName.clear();
    }

    private void checkBounds(String setting, String text) {
        GroupRules.Tunable tunable = rules().tunables().get(setting);
        Integer value = parse(text);
        if (tunable != null && (value == null || value < tunable.min() || value > tunable.max())) {
            throw BAD_SETTING.because(
                    setting + " must be from " + tunable.min() + " to " + tunable.max() + ", not '" + text + "'");
        }
    }

    private void checkHeartbeat(Map<String, String> values, GroupType type) {
        String session = type.label() + GroupRules.SESSION;
        String heartbeat = type.label() + GroupRules.HEARTBEAT;
        if (tunable(values, session) <= tunable(values, heartbeat)) {
            throw BAD_SETTING.because(session + " must be greater than " + heartbeat);
        }
    }

    private GroupRules rules() {
        return context.progress().groupRules();
    }

    private static @Nullable Integer parse(@Nullable String text) {
        try {
            return text == null ? null : Integer.valueOf(text.strip());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    private static final class OfGroup extends Persistent {
        private final long hostId;
        private final String name;
        private final SortedMap<String, String> values;

        OfGroup(Store store, long hostId, String name, SortedMap<String, String> values) {
            super(store);
            this.hostId = hostId;
            this.name = name;
            this.values = values;
        }

        OfGroup(Store store, Saved saved) {
            super(store, saved);
            this.hostId = saved.state().number();
            this.name = saved.state().text();
            this.values = saved.state().textMap();
        }

        void delete() {
            markDeleted();
        }

        @Override
        protected int kind() {
            return Stored.GROUP_SETTINGS;
        }

        @Override
        protected void write(Encoder out) {
            out.number(hostId).text(name).textMap(values);
        }
    }
}
