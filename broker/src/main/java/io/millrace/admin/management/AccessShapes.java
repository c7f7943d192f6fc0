package io.millrace.admin.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Limit;
import io.millrace.engine.command.access.Limits;
import io.millrace.engine.command.access.Password;
import io.millrace.engine.command.access.PasswordHash;
import io.millrace.engine.command.access.Permission;
import io.millrace.engine.command.access.ScramCredential;
import io.millrace.engine.command.access.TopicPermission;
import io.millrace.engine.command.access.User;
import io.millrace.node.access.Names;
import io.millrace.node.access.Passwords;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Users, virtual hosts, permissions and limits as JSON, both ways. */
final class AccessShapes {
    private static final int MAX_TAGS = 64;
    private static final Base64.Decoder BASE_64 = Base64.getDecoder();

    private AccessShapes() {}

    static ObjectNode user(User user) {
        PasswordHash hash = user.password().hash();
        ObjectNode json = Shapes.object()
                .put("name", user.name())
                .put("password_hash", hash.encoded())
                .put("hashing_algorithm", label(hash.algorithm()));
        user.tags().forEach(json.putArray("tags")::add);
        return json.set("limits", limits(user.limits()));
    }

    static ObjectNode scram(ScramCredential credential) {
        return Shapes.object()
                .put("mechanism", credential.mechanism().label())
                .put("iterations", credential.iterations())
                .put("salt", credential.salt())
                .put("stored_key", credential.storedKey())
                .put("server_key", credential.serverKey());
    }

    static ObjectNode host(HostProfile host) {
        ObjectNode metadata = Shapes.object()
                .put("description", host.description())
                .put("default_queue_type", host.defaultQueueType());
        host.tags().forEach(metadata.putArray("tags")::add);
        ObjectNode json = Shapes.object().put("name", host.name()).setAll(metadata);
        return json.set("metadata", metadata);
    }

    static Stream<ObjectNode> permissions(User user, Predicate<String> hosts) {
        return user.permissions().entrySet().stream()
                .filter(entry -> hosts.test(entry.getKey()))
                .map(entry -> Shapes.object()
                        .put("user", user.name())
                        .put("vhost", entry.getKey())
                        .put("configure", entry.getValue().configure())
                        .put("write", entry.getValue().write())
                        .put("read", entry.getValue().read()));
    }

    static Stream<ObjectNode> topicPermissions(User user, Predicate<String> hosts) {
        return user.topics().stream()
                .filter(topic -> hosts.test(topic.virtualHost()))
                .map(topic -> Shapes.object()
                        .put("user", user.name())
                        .put("vhost", topic.virtualHost())
                        .put("exchange", topic.exchange())
                        .put("write", topic.write())
                        .put("read", topic.read()));
    }

    static ObjectNode limits(Limits limits) {
        ObjectNode json = Shapes.object();
        limits.values().forEach((limit, value) -> json.put(limit.label(), value));
        return json;
    }

    /** The password in clear, or null if the user comes with a hash, or with neither. */
    static @Nullable String clearPassword(Input user) {
        String password = user.get("password").shortText("");
        user.require(
                password.isEmpty() || user.get("password_hash").text("").isEmpty(),
                "has both a password and a password_hash");
        return password.isEmpty() ? null : password;
    }

    /** For a user without a password in clear. Null if nothing is said of the password. */
    static @Nullable Password hashedPassword(Input user) {
        Input encoded = user.get("password_hash");
        if (encoded.text("").isEmpty()) {
            return encoded.isAbsent() && user.get("password").isAbsent() ? null : Password.NONE;
        }
        Input algorithm = user.get("hashing_algorithm");
        PasswordHash hash = new PasswordHash(
                algorithm.isAbsent()
                        ? PasswordHash.Algorithm.SHA_256
                        : algorithm.choice(PasswordHash.Algorithm.values(), AccessShapes::label),
                encoded.text());
        encoded.require(Passwords.isWellFormed(hash), "is not a hash by " + label(hash.algorithm()) + " in Base64");
        return new Password(hash, List.of());
    }

    static ScramCredential scram(Input json) {
        ScramCredential.Mechanism mechanism =
                json.get("mechanism").choice(ScramCredential.Mechanism.values(), ScramCredential.Mechanism::label);
        long iterations = json.get("iterations").number(Passwords.MIN_SCRAM_ITERATIONS, Passwords.MAX_SCRAM_ITERATIONS);
        return new ScramCredential(
                mechanism,
                (int) iterations,
                base64(json.get("salt")),
                base64(json.get("stored_key")),
                base64(json.get("server_key")));
    }

    /** What the JSON leaves out stays as it was before. */
    static AccessChange.PutHost host(HostProfile before, Input json) {
        Function<String, Input> field =
                key -> json.get(key).or(json.get("metadata").get(key));
        Input type = field.apply("default_queue_type").or(json.get("defaultqueuetype"));
        Input tags = field.apply("tags");
        return new AccessChange.PutHost(
                before.name(),
                field.apply("description").shortText(before.description()),
                tags.isAbsent() ? before.tags() : tags(tags),
                type.text("").matches("|undefined") ? before.defaultQueueType() : type.choice(HostProfile.QUEUE_TYPES));
    }

    /** From an array, or from one text with commas. */
    static List<String> tags(Input json) {
        Stream<String> texts = json.node().isTextual()
                ? Stream.of(json.shortText("").split(",", -1))
                : json.items().stream().map(Input::key);
        List<String> tags = texts.map(String::strip)
                .filter(tag -> !tag.isEmpty())
                .distinct()
                .toList();
        json.require(tags.size() <= MAX_TAGS, "may have " + MAX_TAGS + " entries");
        return tags;
    }

    static AccessChange permission(String user, String host, Input json) {
        Function<String, String> pattern = right -> pattern(json.get(right), UnaryOperator.identity());
        return new AccessChange.SetPermission(
                user, host, new Permission(pattern.apply("configure"), pattern.apply("write"), pattern.apply("read")));
    }

    static AccessChange topicPermission(String user, String host, Input json) {
        Function<String, String> pattern = right -> pattern(json.get(right), text -> Names.expand(text, user, host));
        return new AccessChange.SetTopicPermission(
                user,
                new TopicPermission(host, json.get("exchange").key(), pattern.apply("write"), pattern.apply("read")));
    }

    static Limit limit(Input label) {
        return label.choice(Limit.values(), Limit::label);
    }

    /** A negative one means none. */
    static long limitValue(Input json) {
        return json.number(Integer.MIN_VALUE, Long.MAX_VALUE);
    }

    private static String pattern(Input json, UnaryOperator<String> expansion) {
        String fault = Names.faultOf(expansion.apply(json.text()));
        json.require(fault == null, "is not a usable regular expression: " + fault);
        return json.text();
    }

    private static String base64(Input json) {
        try {
            json.require(BASE_64.decode(json.present().shortText("")).length > 0, "is empty");
            return json.text();
        } catch (IllegalArgumentException e) {
            throw json.fault("is not Base64");
        }
    }

    private static String label(PasswordHash.Algorithm algorithm) {
        return switch (algorithm) {
            case PBKDF2_SHA_512 -> "millrace_pbkdf2_sha512";
            case SHA_256 -> "rabbit_password_hashing_sha256";
            case SHA_512 -> "rabbit_password_hashing_sha512";
            case MD5 -> "rabbit_password_hashing_md5";
        };
    }
}
