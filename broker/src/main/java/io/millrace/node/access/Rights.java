package io.millrace.node.access;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.Permission;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.Right;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.TopicPermission;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.message.Address;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one principal may do in one virtual host, at one moment. Any thread may use it. */
public final class Rights {
    /** The name under which permissions know the exchange that has none. */
    public static final String DEFAULT_EXCHANGE = "amq.default";

    /** The kinds of name whose refusals have reasons of their own. */
    public static final String GROUP = "group";

    public static final String TRANSACTION = "transactional id";

    private record Keys(Names write, Names read) {}

    private final Principal principal;
    private final String virtualHost;
    private final List<String> tags;
    private final Names configure;
    private final Names write;
    private final Names read;
    private final Map<String, Keys> keysByExchange = new HashMap<>();
    private final Map<Long, String> streamNames;
    private final boolean isUnrestricted;

    /** @param permission null for none */
    Rights(
            Principal principal,
            String virtualHost,
            List<String> tags,
            @Nullable Permission permission,
            List<TopicPermission> topics,
            Map<Long, String> streamNames) {
        this.principal = principal;
        this.virtualHost = virtualHost;
        this.tags = tags;
        // The three are often the same, and then a name is matched once.
        Map<String, Names> byPattern = new HashMap<>();
        Permission patterns = permission == null ? new Permission("", "", "") : permission;
        this.configure = byPattern.computeIfAbsent(patterns.configure(), Names::new);
        this.write = byPattern.computeIfAbsent(patterns.write(), Names::new);
        this.read = byPattern.computeIfAbsent(patterns.read(), Names::new);
        this.streamNames = streamNames;
        for (TopicPermission topic : topics) {
            if (topic.virtualHost().equals(virtualHost)) {
                String exchange = topic.exchange().equals(DEFAULT_EXCHANGE) ? "" : topic.exchange();
                keysByExchange.put(exchange, new Keys(keyPattern(topic.write()), keyPattern(topic.read())));
            }
        }
        this.isUnrestricted =
                configure.matchesAll() && write.matchesAll() && read.matchesAll() && keysByExchange.isEmpty();
    }

    public Principal principal() {
        return principal;
    }

    /** Whether it has every right to every name that clients may use. */
    public boolean isUnrestricted() {
        return isUnrestricted;
    }

    public boolean has(Tag tag) {
        return isBroker() || tag.isIn(tags);
    }

    public boolean has(Right right, String name) {
        return name.startsWith(DeclareQueue.MAILBOX_PREFIX)
                ? isBroker()
                : patternOf(right).matches(name);
    }

    /** Any right to a name lets its holder see the thing described. */
    public boolean hasAny(String name) {
        return has(Right.READ, name) || has(Right.WRITE, name) || has(Right.CONFIGURE, name);
    }

    public boolean hasForAll(Right right) {
        return patternOf(right).matchesAll();
    }

    /** Whether it may put this user's name on a message. */
    public boolean mayActAs(String user) {
        return user.equals(principal.name()) || has(Tag.IMPERSONATOR);
    }

    /** Null for an id that this node does not know. */
    public @Nullable String nameOf(StreamRef stream) {
        return stream.id() == 0 ? stream.name() : streamNames.get(stream.id());
    }

    public void require(Tag tag) {
        if (!has(tag)) {
            throw Refusal.Reason.ACCESS_REFUSED.because(who() + " lacks the tag " + tag.label());
        }
    }

    /** The kind says what the name is of, for the words of the refusal. */
    public void require(Right right, String kind, String name) {
        String known = name.isEmpty() && kind.equals("exchange") ? DEFAULT_EXCHANGE : name;
        if (!has(right, known)) {
            Refusal.Reason reason = switch (kind) {
                case GROUP -> Refusal.Reason.GROUP_REFUSED;
                case TRANSACTION -> Refusal.Reason.TRANSACTION_REFUSED;
                default -> Refusal.Reason.ACCESS_REFUSED;
            };
            throw reason.because(refuse(right.label() + " access to " + kind + " '" + known + "'")
                    .refusal()
                    .text());
        }
    }

    public void require(Right right, StreamRef stream) {
        if (!hasForAll(right)) {
            String name = nameOf(stream);
            if (name == null) {
                throw Refusal.Reason.UNKNOWN_ID.because("no stream has that id");
            }
            require(right, "stream", name);
        }
    }

    public void requireAny(String kind, String name) {
        if (!hasAny(name)) {
            require(Right.CONFIGURE, kind, name);
        }
    }

    public void requireForAll(Right right) {
        if (!hasForAll(right)) {
            throw refuse(right.label() + " access to everything");
        }
    }

    /** The right to publish here, and under these keys. */
    public void requirePublish(Address address) {
        if (!isUnrestricted) {
            require(Right.WRITE, "exchange", address.exchange());
            if (keysByExchange.containsKey(address.exchange())) {
                address.allKeys().forEach(key -> requireKey(Right.WRITE, address.exchange(), key));
            }
        }
    }

    void requireKey(Right right, String exchange, String key) {
        Keys keys = keysByExchange.get(exchange);
        if (keys != null && !(right == Right.READ ? keys.read() : keys.write()).matches(key)) {
            throw refuse(right.label() + " access to topic '" + key + "' in exchange '" + exchange + "'");
        }
    }

    boolean isBroker() {
        return principal.kind() == Principal.Kind.BROKER;
    }

    RefusedException refuse(String what) {
        return Refusal.Reason.ACCESS_REFUSED.because(what + " in vhost '" + virtualHost + "' refused for " + who());
    }

    private String who() {
        return principal.isUser() ? "user '" + principal.name() + "'" : "a client without a login";
    }

    private Names patternOf(Right right) {
        return right == Right.WRITE ? write : right == Right.READ ? read : configure;
    }

    private Names keyPattern(String text) {
        return new Names(Names.expand(text, principal.name(), virtualHost));
    }
}
