package io.millrace.admin.management;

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
final class AccessDefinitions {
    /** The component of the parameters that hold a virtual host's limits. */
    static final String HOST_LIMITS = "vhost-limits";

    private static final String SCRAM = "scram_credentials";
    private static final int MAX_CLEAR_PASSWORDS = 100;

    private AccessDefinitions() {}

    /** A fault is an {@link io.millrace.admin.HttpRefusal} that says where. It hashes each password that is in clear. */
    static ChangeAccess read(Input file, Function<String, Password> hashing) {

        List<AccessChange> changes = new ArrayList<>();
        List<Input> users = file.get("users").items();
        file.get("users")
                .require(
                        users.stream()
                                        .filter(user -> AccessShapes.clearPassword(user) != null)
                                        .count()
                                <= MAX_CLEAR_PASSWORDS,
                        "may have " + MAX_CLEAR_PASSWORDS + " passwords in clear; give the others as hashes");
        users.forEach(user -> readUser(user, hashing, changes));
        file.get("vhosts")
                .items()
                .forEach(host -> changes.add(
                        AccessShapes.host(new HostProfile(host.get("name").name()), host)));
        for (Input each : file.get("permissions").items()) {
            changes.add(AccessShapes.permission(
                    each.get("user").name(), each.get("vhost").name(), each));
        }
        for (Input each : file.get("topic_permissions").items()) {
            changes.add(AccessShapes.topicPermission(
                    each.get("user").name(), each.get("vhost").name(), each));
        }
        for (Input each : file.get("parameters").items()) {
            if (each.get("component").text("").equals(HOST_LIMITS)
                    && !each.get("vhost").isAbsent()) {
                String host = each.get("vhost").name();
                readLimits(
                        each.get("value"),
                        (limit, value) -> changes.add(new AccessChange.SetHostLimit(host, limit, value)));
            }
        }
        return new ChangeAccess(changes);
    }

    /** It adds to the parameters that are there already. */
    static void write(Directory directory, ObjectNode root) {
        root.set("users", Shapes.array(directory.users().stream().map(AccessDefinitions::user)));
        root.set("vhosts", Shapes.array(directory.hosts().stream().map(AccessShapes::host)));
        root.set(
                "permissions",
                Shapes.array(directory.users().stream().flatMap(user -> AccessShapes.permissions(user, host -> true))));
        root.set(
                "topic_permissions",
                Shapes.array(
                        directory.users().stream().flatMap(user -> AccessShapes.topicPermissions(user, host -> true))));
        ArrayNode parameters = root.withArrayProperty("parameters");
        for (HostProfile host : directory.hosts()) {
            if (!host.limits().values().isEmpty()) {
                parameters
                        .addObject()
                        .put("vhost", host.name())
                        .put("component", HOST_LIMITS)
                        .put("name", "limits")
                        .set("value", AccessShapes.limits(host.limits()));
            }
        }
    }

    private static ObjectNode user(User user) {
        List<ScramCredential> scram = user.password().scram();
        return scram.isEmpty()
                ? AccessShapes.user(user)
                : AccessShapes.user(user).set(SCRAM, Shapes.array(scram.stream().map(AccessShapes::scram)));
    }

    private static void readUser(Input user, Function<String, Password> hashing, List<AccessChange> changes) {
        String name = user.get("name").name();
        String clear = AccessShapes.clearPassword(user);
        changes.add(new AccessChange.PutUser(
                name,
                AccessShapes.tags(user.get("tags")),
                clear == null ? AccessShapes.hashedPassword(user) : hashing.apply(clear)));
        for (Input each : user.get(SCRAM).items()) {
            ScramCredential credential = AccessShapes.scram(each);
            changes.add(new AccessChange.SetScram(name, credential.mechanism(), credential));
        }
        readLimits(
                user.get("limits"), (limit, value) -> changes.add(new AccessChange.SetUserLimit(name, limit, value)));
    }

    private static void readLimits(Input limits, BiConsumer<Limit, Long> each) {
        for (String label : limits.names()) {
            each.accept(
                    AccessShapes.limit(Input.of(label, limits.get(label).place())),
                    AccessShapes.limitValue(limits.get(label)));
        }
    }
}
