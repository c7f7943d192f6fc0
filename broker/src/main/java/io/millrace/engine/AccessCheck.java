package io.millrace.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.access.Accounts;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.User;
import io.millrace.engine.queue.VirtualHost;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries a list of changes on copies, so that either all of them can be made or none is. */
final class AccessCheck {
    private static final int MAX_USERS = 100_000;
    private static final int MAX_HOSTS = 10_000;
    private static final int MAX_KEYS = 16;
    private static final int MAX_TOPIC_PERMISSIONS = 1_000;
    private static final int MAX_NAME_BYTES = 255;

    private final Accounts accounts;
    private final Map<String, VirtualHost> hosts;

    /** Those that earlier changes of the list have touched; null for one that they have deleted. */
    private final Map<String, @Nullable User> changedUsers = new HashMap<>();

    private final Map<String, Boolean> changedHosts = new HashMap<>();
    private int userCount;
    private int hostCount;

    AccessCheck(Accounts accounts, Map<String, VirtualHost> hosts) {
        this.accounts = accounts;
        this.hosts = hosts;
        this.userCount = accounts.size();
        this.hostCount = hosts.size();
    }

    /** Returns whether the change makes something that was not there. */
    boolean check(AccessChange change) {
        if (change instanceof AccessChange.PutUser put) {
            return putUser(put);
        } else if (change instanceof AccessChange.PutHost put) {
            return putHost(put);
        } else if (change instanceof AccessChange.OfUser ofUser) {
            return changeUser(ofUser);
        } else if (change instanceof AccessChange.DeleteUser delete) {
            requireUser(delete.name());
            changedUsers.put(delete.name(), null);
            userCount--;
        } else if (change instanceof AccessChange.DeleteHost delete) {
            deleteHost(delete.name());
        } else {
            requireHost(((AccessChange.SetHostLimit) change).virtualHost());
        }
        return false;
    }

    static void requireName(String what, String name) {
        if (name.isEmpty() || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw Refusal.Reason.PRECONDITION_FAILED.because(
                    "the name of a " + what + " must have from 1 to " + MAX_NAME_BYTES + " bytes");
        }
    }

    private boolean putUser(AccessChange.PutUser put) {
        requireName("user", put.name());
        User old = findUser(put.name());
        if (old == null) {
            requireAtMost(++userCount, MAX_USERS, "users");
        }
        changedUsers.put(put.name(), put.applyTo(old == null ? new User(0, put.name()) : old));
        return old == null;
    }

    private boolean putHost(AccessChange.PutHost put) {
        requireName("vhost", put.name());
        if (!HostProfile.QUEUE_TYPES.contains(put.defaultQueueType())) {
            throw Refusal.Reason.PRECONDITION_FAILED.because(
                    "the default queue type must be one of " + HostProfile.QUEUE_TYPES);
        }
        boolean isNew = !hasHost(put.name());
        if (isNew) {
            requireAtMost(++hostCount, MAX_HOSTS, "vhosts");
        }
        changedHosts.put(put.name(), true);
        return isNew;
    }

    private void deleteHost(String name) {
        requireHost(name);
        VirtualHost host = hosts.get(name);
        if (host != null && host.profile().isFixed()) {
            throw Refusal.Reason.PRECONDITION_FAILED.because("vhost '" + name
                    + "' is named in the setting virtual-hosts; take it out there, and restart, first");
        }
        changedHosts.put(name, false);
        hostCount--;
    }

    private boolean changeUser(AccessChange.OfUser change) {
        User old = requireUser(change.user());
        if (change instanceof AccessChange.SetPermission set) {
            requireHost(set.virtualHost());
        } else if (change instanceof AccessChange.SetTopicPermission set) {
            requireHost(set.permission().virtualHost());
        } else if (change instanceof AccessChange.SetKey set && set.secret() != null) {
            requireOwnKey(set);
        }
        User next = change.applyTo(old);
        requireAtMost(next.keys().size(), MAX_KEYS, "access keys for one user");
        requireAtMost(next.topics().size(), MAX_TOPIC_PERMISSIONS, "topic permissions for one user");
        changedUsers.put(change.user(), next);
        return holdings(next) > holdings(old);
    }

    private void requireOwnKey(AccessChange.SetKey set) {
        boolean isTaken = Stream.concat(
                        accounts.users().filter(user -> !changedUsers.containsKey(user.name())),
                        changedUsers.values().stream().flatMap(Stream::ofNullable))
                .filter(user -> !user.name().equals(set.user()))
                .anyMatch(user -> user.keys().stream().anyMatch(key -> key.id().equals(set.id())));
        if (isTaken) {
            throw Refusal.Reason.ALREADY_EXISTS.because("another user has the access key " + set.id());
        }
    }

    private static int holdings(User user) {
        return user.permissions().size() + user.topics().size() + user.keys().size();
    }

    private @Nullable User findUser(String name) {
        return changedUsers.containsKey(name) ? changedUsers.get(name) : accounts.user(name);
    }

    private User requireUser(String name) {
        User user = findUser(name);
        if (user == null) {
            throw Refusal.Reason.NOT_FOUND.because("there is no user '" + name + "'");
        }
        return user;
    }

    private boolean hasHost(String name) {
        return changedHosts.getOrDefault(name, hosts.containsKey(name));
    }

    private void requireHost(String name) {
        if (!hasHost(name)) {
            throw Refusal.Reason.NOT_FOUND.because("there is no vhost '" + name + "'");
        }
    }

    private static void requireAtMost(int count, int max, String what) {
        if (count > max) {
            throw Refusal.Reason.AGAINST_POLICY.because("there may be " + max + " " + what + " at most");
        }
    }
}
