package io.millrace.engine.view;

import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.command.access.User;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's users and virtual hosts at one moment. It never changes, so any thread may keep it.
 *
 * @param usersByKey by the id of each access key
 * @param seeds the administrator that each node's settings named at its last start
 */
public record Directory(
        SortedMap<String, User> usersByName,
        Map<String, User> usersByKey,
        SortedMap<String, HostProfile> hostsByName,
        SortedMap<Integer, SeedUser> seeds) {
    public static final Directory EMPTY = new Directory(
            Collections.emptySortedMap(), Map.of(), Collections.emptySortedMap(), Collections.emptySortedMap());

    /** In the order of their names. */
    public Collection<User> users() {
        return usersByName.values();
    }

    /** In the order of their names. */
    public Collection<HostProfile> hosts() {
        return hostsByName.values();
    }

    public @Nullable User user(String name) {
        return usersByName.get(name);
    }

    /** Null also if the user has gone, and another has taken the name. */
    public @Nullable User user(Principal principal) {
        User user = user(principal.name());
        return user != null && principal.is(user) ? user : null;
    }

    public @Nullable HostProfile host(String name) {
        return hostsByName.get(name);
    }

    /** Until then, the administrator in a node's settings is taken at its word. */
    public boolean isSeeded() {
        return !seeds.isEmpty();
    }
}
