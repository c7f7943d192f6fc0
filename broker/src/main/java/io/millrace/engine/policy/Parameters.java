package io.millrace.engine.policy;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.core.Stored;
import io.millrace.engine.view.Parameter;
import io.millrace.engine.view.Watch;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The runtime parameters of all virtual hosts, and the global ones. */
public final class Parameters {
    private static final int MAX_COUNT = 10_000;
    private static final int MAX_VALUE_LENGTH = 16_384;

    private record Key(String virtualHost, String component, String name) {
        static final Comparator<Key> ORDER = Comparator.comparing(Key::virtualHost)
                .thenComparing(Key::component)
                .thenComparing(Key::name);
    }

    private final Store store;
    private final SortedMap<Key, Row> rows = new TreeMap<>(Key.ORDER);
    private final Set<Watch> watches = new LinkedHashSet<>();

    public Parameters(Store store) {
        this.store = store;
        store.load(Stored.PARAMETER, saved -> add(new Row(store, saved)));
    }

    /** By virtual host, component and name. */
    public List<Parameter> list() {
        return rows.values().stream().map(row -> row.parameter).toList();
    }

    public void watch(Watch watch) {
        watch.join(watches);
    }

    /** Returns what had the name before, if anything did. */
    public @Nullable Parameter change(String virtualHost, ChangeParameter request, String user) {
        Key key = new Key(virtualHost, request.component(), request.name());
        Row old = rows.get(key);
        String json = request.json();
        if (json != null && json.length() > MAX_VALUE_LENGTH) {
            throw PRECONDITION_FAILED.because("a parameter's value may have " + MAX_VALUE_LENGTH + " characters");
        }
        if (json != null && old == null && rows.size() >= MAX_COUNT) {
            throw PRECONDITION_FAILED.because("there may be " + MAX_COUNT + " parameters at most");
        }
        Parameter before = old == null ? null : old.parameter;
        Parameter wanted = json == null ? null : new Parameter(virtualHost, key.component(), key.name(), json, user);
        if (!Objects.equals(before, wanted)) {
            if (old != null) {
                requireNonNull(rows.remove(key)).delete();
            }
            if (wanted != null) {
                add(new Row(store, wanted));
            }
            Watch.tell(watches, Long.MAX_VALUE);
        }
        return before;
    }

    public void deleteIn(String virtualHost) {
        for (Parameter each : list()) {
            if (each.virtualHost().equals(virtualHost)) {
                change(virtualHost, new ChangeParameter(each.component(), each.name(), null), "");
            }
        }
    }

    private void add(Row row) {
        rows.put(new Key(row.parameter.virtualHost(), row.parameter.component(), row.parameter.name()), row);
    }

    private static final class Row extends Persistent {
        private final Parameter parameter;

        Row(Store store, Parameter parameter) {
            super(store);
            this.parameter = parameter;
        }

        Row(Store store, Saved saved) {
            super(store, saved);
            Decoder in = saved.state();
            this.parameter = new Parameter(in.text(), in.text(), in.text(), in.text(), in.text());
        }

        void delete() {
            markDeleted();
        }

        @Override
        protected int kind() {
            return Stored.PARAMETER;
        }

        @Override
        protected void write(Encoder out) {
            out.text(parameter.virtualHost()).text(parameter.component()).text(parameter.name());
            out.text(parameter.json()).text(parameter.user());
        }
    }
}
