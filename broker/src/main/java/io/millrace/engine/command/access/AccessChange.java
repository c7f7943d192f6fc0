package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One change to a user or a virtual host. Where a value may be null, null takes the old one away. */
public sealed interface AccessChange {
    /** Stored by position. */
    enum Kind {
        PUT_USER,
        DELETE_USER,
        PUT_HOST,
        DELETE_HOST,
        SET_PERMISSION,
        SET_TOPIC_PERMISSION,
        CLEAR_TOPIC_PERMISSION,
        SET_USER_LIMIT,
        SET_HOST_LIMIT,
        SET_SCRAM,
        SET_KEY
    }

    Kind kind();

    /** In words, and without any secret. */
    String describe();

    void write(Encoder out);

    static AccessChange read(Decoder in) {
        return switch (in.choice(Kind.values())) {
            case PUT_USER ->
                new PutUser(in.text(), in.flag() ? in.texts() : null, in.flag() ? Password.read(in) : null);
            case DELETE_USER -> new DeleteUser(in.text());
            case PUT_HOST -> new PutHost(in.text(), in.text(), in.texts(), in.text());
            case DELETE_HOST -> new DeleteHost(in.text());
            case SET_PERMISSION -> new SetPermission(in.text(), in.text(), in.flag() ? Permission.read(in) : null);
            case SET_TOPIC_PERMISSION -> new SetTopicPermission(in.text(), TopicPermission.read(in));
            case CLEAR_TOPIC_PERMISSION -> new ClearTopicPermission(in.text(), in.text(), in.flag() ? in.text() : null);
            case SET_USER_LIMIT -> new SetUserLimit(in.text(), in.choice(Limit.values()), in.signed());
            case SET_HOST_LIMIT -> new SetHostLimit(in.text(), in.choice(Limit.values()), in.signed());
            case SET_SCRAM ->
                new SetScram(
                        in.text(),
                        in.choice(ScramCredential.Mechanism.values()),
                        in.flag() ? ScramCredential.read(in) : null);
            case SET_KEY -> new SetKey(in.text(), in.text(), in.flag() ? in.text() : null);
        };
    }

    private static <T> void writeOptional(Encoder out, @Nullable T value, BiConsumer<T, Encoder> writer) {
        out.flag(value != null);
        if (value != null) {
            writer.accept(value, out);
        }
    }

    /** A change to a user who exists. */
    sealed interface OfUser extends AccessChange {
        String user();

        User applyTo(User old);
    }

    /** Creates a user, or changes one. What is null here stays as it is, and so does a password with the same hash. */
    record PutUser(
            String name,
            @Nullable List<String> tags,
            @Nullable Password password) implements AccessChange {
        public User applyTo(User old) {
            User tagged = tags == null ? old : old.withTags(tags);
            return password == null
                            || (password.hash().equals(old.password().hash()) && !password.equals(Password.NONE))
                    ? tagged
                    : tagged.withPassword(password);
        }

        @Override
        public Kind kind() {
            return Kind.PUT_USER;
        }

        @Override
        public String describe() {
            return "set user '" + name + "'" + (tags == null ? "" : ", with the tags " + tags)
                    + (password == null
                            ? ""
                            : password.equals(Password.NONE) ? ", without a password" : ", with a password");
        }

        @Override
        public void write(Encoder out) {
            writeOptional(out.text(name), tags, (all, to) -> to.texts(all));
            writeOptional(out, password, Password::write);
        }
    }

    /** It ends the user's clients. */
    record DeleteUser(String name) implements AccessChange {
        @Override
        public Kind kind() {
            return Kind.DELETE_USER;
        }

        @Override
        public String describe() {
            return "deleted user '" + name + "'";
        }

        @Override
        public void write(Encoder out) {
            out.text(name);
        }
    }

    record PutHost(String name, String description, List<String> tags, String defaultQueueType)
            implements AccessChange {
        @Override
        public Kind kind() {
            return Kind.PUT_HOST;
        }

        @Override
        public String describe() {
            return "set vhost '" + name + "'";
        }

        @Override
        public void write(Encoder out) {
            out.text(name).text(description).texts(tags).text(defaultQueueType);
        }
    }

    /** It ends the host's clients, and deletes all that is in it. */
    record DeleteHost(String name) implements AccessChange {
        @Override
        public Kind kind() {
            return Kind.DELETE_HOST;
        }

        @Override
        public String describe() {
            return "deleted vhost '" + name + "'";
        }

        @Override
        public void write(Encoder out) {
            out.text(name);
        }
    }

    /** Taking it away ends the user's clients in that virtual host. */
    record SetPermission(
            String user, String virtualHost, @Nullable Permission permission) implements OfUser {
        @Override
        public User applyTo(User old) {
            return old.withPermission(virtualHost, permission);
        }

        @Override
        public Kind kind() {
            return Kind.SET_PERMISSION;
        }

        @Override
        public String describe() {
            String whose = " the permissions of user '" + user + "' in vhost '" + virtualHost + "'";
            return permission == null
                    ? "cleared" + whose
                    : "set" + whose + " to configure '" + permission.configure() + "', write '" + permission.write()
                            + "', read '" + permission.read() + "'";
        }

        @Override
        public void write(Encoder out) {
            writeOptional(out.text(user).text(virtualHost), permission, Permission::write);
        }
    }

    record SetTopicPermission(String user, TopicPermission permission) implements OfUser {
        @Override
        public User applyTo(User old) {
            return old.withTopic(permission.virtualHost(), permission.exchange(), permission);
        }

        @Override
        public Kind kind() {
            return Kind.SET_TOPIC_PERMISSION;
        }

        @Override
        public String describe() {
            return "set the topic permissions of user '" + user + "' on exchange '" + permission.exchange()
                    + "' in vhost '" + permission.virtualHost() + "' to write '" + permission.write() + "', read '"
                    + permission.read() + "'";
        }

        @Override
        public void write(Encoder out) {
            permission.write(out.text(user));
        }
    }

    /** Without an exchange it clears them all. */
    record ClearTopicPermission(
            String user, String virtualHost, @Nullable String exchange) implements OfUser {
        @Override
        public User applyTo(User old) {
            return old.withTopic(virtualHost, exchange, null);
        }

        @Override
        public Kind kind() {
            return Kind.CLEAR_TOPIC_PERMISSION;
        }

        @Override
        public String describe() {
            return "cleared the topic permissions of user '" + user + "'"
                    + (exchange == null ? "" : " on exchange '" + exchange + "'") + " in vhost '" + virtualHost + "'";
        }

        @Override
        public void write(Encoder out) {
            writeOptional(out.text(user).text(virtualHost), exchange, (name, to) -> to.text(name));
        }
    }

    /** A negative value lifts the limit. */
    record SetUserLimit(String user, Limit limit, long value) implements OfUser {
        @Override
        public User applyTo(User old) {
            return old.withLimit(limit, value);
        }

        @Override
        public Kind kind() {
            return Kind.SET_USER_LIMIT;
        }

        @Override
        public String describe() {
            return "set " + limit.label() + " of user '" + user + "' to " + (value < 0 ? "none" : value);
        }

        @Override
        public void write(Encoder out) {
            out.text(user).choice(limit).signed(value);
        }
    }

    /** A negative value lifts the limit. */
    record SetHostLimit(String virtualHost, Limit limit, long value) implements AccessChange {
        @Override
        public Kind kind() {
            return Kind.SET_HOST_LIMIT;
        }

        @Override
        public String describe() {
            return "set " + limit.label() + " of vhost '" + virtualHost + "' to " + (value < 0 ? "none" : value);
        }

        @Override
        public void write(Encoder out) {
            out.text(virtualHost).choice(limit).signed(value);
        }
    }

    record SetScram(
            String user,
            ScramCredential.Mechanism mechanism,
            @Nullable ScramCredential credential) implements OfUser {
        @Override
        public User applyTo(User old) {
            return old.withScram(mechanism, credential);
        }

        @Override
        public Kind kind() {
            return Kind.SET_SCRAM;
        }

        @Override
        public String describe() {
            return (credential == null ? "deleted the " : "set the ") + mechanism.label() + " credential of user '"
                    + user + "'";
        }

        @Override
        public void write(Encoder out) {
            writeOptional(out.text(user).choice(mechanism), credential, ScramCredential::write);
        }
    }

    record SetKey(String user, String id, @Nullable String secret) implements OfUser {
        @Override
        public User applyTo(User old) {
            return old.withKey(id, secret == null ? null : new AccessKey(id, secret));
        }

        @Override
        public Kind kind() {
            return Kind.SET_KEY;
        }

        @Override
        public String describe() {
            return (secret == null ? "deleted" : "set") + " the access key " + id + " of user '" + user + "'";
        }

        @Override
        public void write(Encoder out) {
            writeOptional(out.text(user).text(id), secret, (text, to) -> to.text(text));
        }

        @Override
        public String toString() {
            return describe();
        }
    }
}
