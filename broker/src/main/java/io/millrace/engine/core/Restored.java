package io.millrace.engine.core;

import static java.util.Objects.requireNonNull;

import io.millrace.store.Persistent;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The objects read so far at start-up, by id, through which later ones find those that they refer to. */
public final class Restored {
    private final Long2ObjectHashMap<Persistent> objects = new Long2ObjectHashMap<>();

    public <T extends Persistent> T add(T object) {
        objects.put(object.id(), object);
        return object;
    }

    public <T> T get(Class<T> type, long id) {
        return requireNonNull(find(type, id), "a saved object refers to one that is missing");
    }

    /** For a reference that may outlive its object. */
    public <T> @Nullable T find(Class<T> type, long id) {
        return type.cast(objects.get(id));
    }
}
