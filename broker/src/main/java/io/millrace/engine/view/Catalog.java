package io.millrace.engine.view;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * All that exists, whoever may see it. What it returns never changes, so any thread may keep it. To walk over many things, take
 * their names in one query and describe a slice of them in each of the next.
 */
public interface Catalog {

    @Nullable
    HostCatalog host(String name);

    /** By virtual host, component and name. */
    List<Parameter> parameters();

    default List<Parameter> parameters(String component) {
        return parameters().stream()
                .filter(each -> each.component().equals(component))
                .toList();
    }

    void watchParameters(Watch watch);

    /** By name. */
    SortedMap<String, Duty> duties();

    /** The connections of all nodes, in the order of their arrival. */
    List<ClientView> clients();

    /** Null once the client has gone. */
    @Nullable
    List<SessionInfo> sessionsOf(long client);
}
