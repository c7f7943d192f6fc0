package io.millrace.admin.access;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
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
final class Shapes {
    private static final Base64.Decoder BASE_64 = Base64.getDecoder();

    private Shapes() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode array(Stream<? extends JsonNode> items) {
        return JsonNodeFactory.instance.arrayNode().addAll(items.toList());
    }

    static ObjectNode user(User user) {
        PasswordHash hash = user.password().hash();
        ObjectNode json = object().put("name", user.name())
                .put("password_hash", hash.encoded())
                .put("hashing_algorithm", label(hash.algorithm()));
        user.tags().forEach(json.putArray("tags")::add);
        return json.set("limits", limits(user.limits()));
    }

    static ObjectNode scram(ScramCredential credential) {
        return object().put("mechanism", credential.mechanism().label())
                .put("iterations", credential.iterations())
                .put("salt", credential.salt())
                .put("stored_key", credential.storedKey())
                .put("server_key", credential.serverKey());
    }

    static ObjectNode host(HostProfile host) {
        ObjectNode metadata =
                object().put("description", host.description()).put("default_queue_type", host.defaultQueueType());
        host.tags().forEach(metadata.putArray("tags")::add);
        ObjectNode json = object().put("name", host.name()).setAll(metadata);
        return json.set("metadata", metadata);
    }

    static Stream<ObjectNode> permissions(User user, Predicate<String> hosts) {
        return user.permissions().entrySet().stream()
                .filter(entry -> hosts.test(entry.getKey()))
                .map(entry -> object().put("user", user.name())
                        .put("vhost", entry.getKey())
                        .put("configure", entry.getValue().configure())
                        .put("write", entry.getValue().write())
                        .put("read", entry.getValue().read()));
    }

    static Stream<ObjectNode> topicPermissions(User user, Predicate<String> hosts) {
        return user.topics().stream()
                .filter(topic -> hosts.test(topic.virtualHost()))
                .map(topic -> object().put("user", user.name())
                        .put("vhost", topic.virtualHost())
                        .put("exchange", topic.exchange())
                        .put("write", topic.write())
                        .put("read", topic.read()));
    }

    static ObjectNode limits(Limits limits) {
        ObjectNode json = object();
        limits.values().forEach((limit, value) -> json.put(limit.label(), value));
        return json;
    }

    /** The password in clear, or null if the user comes with a hash, or with neither. */
    static @Nullable String clearPassword(Part user) {
        String password = user.get("password").text("");
        user.require(
                password.isEmpty() || user.get("password_hash").text("").isEmpty(),
                "has both a password and a password_hash");
        return password.isEmpty() ? null : password;
    }

    /** For a user without a password in clear. Null if nothing is said of the password. */
    static @Nullable Password hashedPassword(Part user) {
        Part encoded = user.get("password_hash");
        if (encoded.text("").isEmpty()) {
            return encoded.isAbsent() && user.get("password").isAbsent() ? null : Password.NONE;
        }
        Part algorithm = user.get("hashing_algorithm");
        PasswordHash hash = new PasswordHash(
                algorithm.isAbsent()
                        ? PasswordHash.Algorithm.SHA_256
                        : choose(algorithm, algorithm.text(), PasswordHash.Algorithm.values(), Shapes::label),
                encoded.text());
        encoded.require(Passwords.isWellFormed(hash), "is not a hash by " + label(hash.algorithm()) + " in Base64");
        return new Password(hash, List.of());
    }

    static ScramCredential scram(Part json) {
        ScramCredential.Mechanism mechanism = choose(
                json.get("mechanism"),
                json.get("mechanism").text(),
                ScramCredential.Mechanism.values(),
                ScramCredential.Mechanism::label);
        long iterations = json.get("iterations").number();
        json.get("iterations")
                .require(
                        Passwords.isScramIterations(iterations),
                        "must be from " + Passwords.MIN_SCRAM_ITERATIONS + " to " + Passwords.MAX_SCRAM_ITERATIONS);
        return new ScramCredential(
                mechanism,
                (int) iterations,
                base64(json.get("salt")),
                base64(json.get("stored_key")),
                base64(json.get("server_key")));
    }

    static AccessChange.PutHost host(String name, Part json) {
        Function<String, Part> field =
                key -> json.get(key).or(json.get("metadata").get(key));
        Part type = field.apply("default_queue_type").or(json.get("defaultqueuetype"));
        String typeName = type.text("").matches("|undefined") ? HostProfile.CLASSIC : type.text();
        type.require(HostProfile.QUEUE_TYPES.contains(typeName), "must be one of " + HostProfile.QUEUE_TYPES);
        return new AccessChange.PutHost(
                name, field.apply("description").text(""), field.apply("tags").tags(), typeName);
    }

    static AccessChange permission(String user, String host, Part json) {
        Function<String, String> pattern = right -> pattern(json.get(right), UnaryOperator.identity());
        return new AccessChange.SetPermission(
                user, host, new Permission(pattern.apply("configure"), pattern.apply("write"), pattern.apply("read")));
    }

    static AccessChange topicPermission(String user, String host, Part json) {
        Function<String, String> pattern = right -> pattern(json.get(right), text -> Names.expand(text, user, host));
        return new AccessChange.SetTopicPermission(
                user,
                new TopicPermission(host, json.get("exchange").text(), pattern.apply("write"), pattern.apply("read")));
    }

    static Limit limit(Part place, String label) {
        return choose(place, label, Limit.values(), Limit::label);
    }

    private static String pattern(Part json, UnaryOperator<String> expansion) {
        String fault = Names.faultOf(expansion.apply(json.text()));
        json.require(fault == null, "is not a usable regular expression: " + fault);
        return json.text();
    }

    private static String base64(Part json) {
        try {
            json.require(BASE_64.decode(json.text()).length > 0, "is empty");
            return json.text();
        } catch (IllegalArgumentException e) {
            throw json.fault("is not Base64");
        }
    }

    private static <T> T choose(Part place, String label, T[] choices, Function<T, String> labels) {
        return Stream.of(choices)
                .filter(choice -> labels.apply(choice).equals(label))
                .findFirst()
                .orElseThrow(() -> place.fault(
                        "must be one of " + Stream.of(choices).map(labels).toList()));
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
