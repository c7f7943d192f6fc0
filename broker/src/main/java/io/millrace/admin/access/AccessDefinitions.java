package io.millrace.admin.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Limit;
import io.millrace.engine.command.access.Password;
import io.millrace.engine.command.access.ScramCredential;
import io.millrace.engine.command.access.User;
import io.millrace.engine.view.Directory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The users, virtual hosts, permissions and limits of a definitions file. Access keys are secret, and stay out of it. */
public final class AccessDefinitions {
    /** The component of the parameters that hold a virtual host's limits. */
    public static final String HOST_LIMITS = "vhost-limits";

    private static final String SCRAM = "scram_credentials";
    private static final int MAX_CLEAR_PASSWORDS = 100;

    private AccessDefinitions() {}

    /** A fault is an {@link io.millrace.admin.HttpRefusal} that says where. It hashes each password that is in clear. */
    public static ChangeAccess read(JsonNode root, Function<String, Password> hashing) {
        Part file = new Part(root, "");
        List<AccessChange> changes = new ArrayList<>();
        List<Part> users = file.get("users").items();
        file.get("users")
                .require(
                        users.stream()
                                        .filter(user -> Shapes.clearPassword(user) != null)
                                        .count()
                                <= MAX_CLEAR_PASSWORDS,
                        "may have " + MAX_CLEAR_PASSWORDS + " passwords in clear; give the others as hashes");
        users.forEach(user -> readUser(user, hashing, changes));
        file.get("vhosts").items().forEach(host -> changes.add(Shapes.host(name(host.get("name")), host)));
        for (Part each : file.get("permissions").items()) {
            changes.add(Shapes.permission(name(each.get("user")), name(each.get("vhost")), each));
        }
        for (Part each : file.get("topic_permissions").items()) {
            changes.add(Shapes.topicPermission(name(each.get("user")), name(each.get("vhost")), each));
        }
        for (Part each : file.get("parameters").items()) {
            if (each.get("component").text("").equals(HOST_LIMITS)
                    && !each.get("vhost").isAbsent()) {
                String host = name(each.get("vhost"));
                readLimits(
                        each.get("value"),
                        (limit, value) -> changes.add(new AccessChange.SetHostLimit(host, limit, value)));
            }
        }
        return new ChangeAccess(changes);
    }

    /** It adds to the parameters that are there already. */
    public static void write(Directory directory, ObjectNode root) {
        root.set("users", Shapes.array(directory.users().stream().map(AccessDefinitions::user)));
        root.set("vhosts", Shapes.array(directory.hosts().stream().map(Shapes::host)));
        root.set(
                "permissions",
                Shapes.array(directory.users().stream().flatMap(user -> Shapes.permissions(user, host -> true))));
        root.set(
                "topic_permissions",
                Shapes.array(directory.users().stream().flatMap(user -> Shapes.topicPermissions(user, host -> true))));
        ArrayNode parameters = root.withArrayProperty("parameters");
        for (HostProfile host : directory.hosts()) {
            if (!host.limits().values().isEmpty()) {
                parameters
                        .addObject()
                        .put("vhost", host.name())
                        .put("component", HOST_LIMITS)
                        .put("name", "limits")
                        .set("value", Shapes.limits(host.limits()));
            }
        }
    }

    private static ObjectNode user(User user) {
        List<ScramCredential> scram = user.password().scram();
        return scram.isEmpty()
                ? Shapes.user(user)
                : Shapes.user(user).set(SCRAM, Shapes.array(scram.stream().map(Shapes::scram)));
    }

    private static void readUser(Part user, Function<String, Password> hashing, List<AccessChange> changes) {
        String name = name(user.get("name"));
        String clear = Shapes.clearPassword(user);
        changes.add(new AccessChange.PutUser(
                name, user.get("tags").tags(), clear == null ? Shapes.hashedPassword(user) : hashing.apply(clear)));
        for (Part each : user.get(SCRAM).items()) {
            ScramCredential credential = Shapes.scram(each);
            changes.add(new AccessChange.SetScram(name, credential.mechanism(), credential));
        }
        readLimits(
                user.get("limits"), (limit, value) -> changes.add(new AccessChange.SetUserLimit(name, limit, value)));
    }

    private static void readLimits(Part limits, BiConsumer<Limit, Long> each) {
        for (String label : limits.names()) {
            each.accept(
                    Shapes.limit(limits.get(label), label), limits.get(label).number());
        }
    }

    private static String name(Part name) {
        int bytes = name.text().getBytes(UTF_8).length;
        name.require(bytes > 0 && bytes <= 255, "must have from 1 to 255 bytes");
        return name.text();
    }
}
