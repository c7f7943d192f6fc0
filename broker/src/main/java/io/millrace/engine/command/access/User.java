package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user at one moment. Nothing in it ever changes.
 *
 * @param id no other user has had it, or will
 * @param permissions by virtual host
 */
public record User(
        long id,
        String name,
        List<String> tags,
        Password password,
        List<AccessKey> keys,
        SortedMap<String, Permission> permissions,
        List<TopicPermission> topics,
        Limits limits) {
    /** One who can do nothing yet. */
    public User(long id, String name) {
        this(id, name, List.of(), Password.NONE, List.of(), Collections.emptySortedMap(), List.of(), Limits.NONE);
    }

    public Principal principal() {
        return new Principal(Principal.Kind.USER, name, id);
    }

    public User withTags(List<String> next) {
        return new User(id, name, next, password, keys, permissions, topics, limits);
    }

    public User withPassword(Password next) {
        return new User(id, name, tags, next, keys, permissions, topics, limits);
    }

    public User withScram(ScramCredential.Mechanism mechanism, @Nullable ScramCredential credential) {
        return withPassword(password.withScram(mechanism, credential));
    }

    /** Null takes the key away. */
    public User withKey(String keyId, @Nullable AccessKey key) {
        List<AccessKey> next = replace(keys, each -> each.id().equals(keyId), key);
        return new User(id, name, tags, password, next, permissions, topics, limits);
    }

    /** Null takes it away. */
    public User withPermission(String virtualHost, @Nullable Permission permission) {
        SortedMap<String, Permission> next = new TreeMap<>(permissions);
        next.compute(virtualHost, (same, old) -> permission);
        return new User(id, name, tags, password, keys, next, topics, limits);
    }

    /** Replaces those for one exchange, or with null for all exchanges. */
    public User withTopic(String virtualHost, @Nullable String exchange, @Nullable TopicPermission permission) {
        List<TopicPermission> next = replace(
                topics,
                each -> each.virtualHost().equals(virtualHost)
                        && (exchange == null || each.exchange().equals(exchange)),
                permission);
        return new User(id, name, tags, password, keys, permissions, next, limits);
    }

    public User withLimit(Limit limit, long value) {
        return new User(id, name, tags, password, keys, permissions, topics, limits.with(limit, value));
    }

    /** Without the id. */
    public void write(Encoder out) {
        password.write(out.text(name).texts(tags));
        out.list(keys, AccessKey::write);
        out.list(permissions.entrySet(), (entry, to) -> entry.getValue().write(to.text(entry.getKey())));
        limits.write(out.list(topics, TopicPermission::write));
    }

    public static User read(long id, Decoder in) {
        return new User(
                id,
                in.text(),
                in.texts(),
                Password.read(in),
                in.list(AccessKey::read),
                readPermissions(in),
                in.list(TopicPermission::read),
                Limits.read(in));
    }

    private static SortedMap<String, Permission> readPermissions(Decoder in) {
        SortedMap<String, Permission> permissions = new TreeMap<>();
        for (int left = in.count(); left > 0; left--) {
            permissions.put(in.text(), Permission.read(in));
        }
        return permissions;
    }

    private static <T> List<T> replace(List<T> items, Predicate<T> isOld, @Nullable T next) {
        return Stream.concat(items.stream().filter(isOld.negate()), Stream.ofNullable(next))
                .toList();
    }
}
