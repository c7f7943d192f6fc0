package io.millrace.engine;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.access.Accounts;
import io.millrace.engine.command.access.AccessChange;
import io.millrace.engine.command.access.ChangeAccess;
import io.millrace.engine.command.access.Permission;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.millrace.engine.core.Context;
import io.millrace.engine.policy.Parameters;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.session.Client;
import io.millrace.engine.stream.AllStreams;
import io.millrace.engine.view.Directory;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes users and virtual hosts, and ends the clients that a change leaves without a place. */
final class Administration {
    private final Context context;
    private final AllStreams streams;
    private final Map<String, VirtualHost> hosts;
    private final Accounts accounts;
    private final Admissions admissions;
    private final Parameters parameters;

    /** Made for the first reader after a change. */
    private @Nullable Directory directory;

    Administration(
            Context context,
            AllStreams streams,
            Map<String, VirtualHost> hosts,
            Accounts accounts,
            Admissions admissions,
            Parameters parameters) {
        this.context = context;
        this.streams = streams;
        this.hosts = hosts;
        this.accounts = accounts;
        this.admissions = admissions;
        this.parameters = parameters;
    }

    Directory directory() {
        if (directory == null) {
            directory = accounts.toDirectory(hosts.values().stream().map(VirtualHost::profile));
        }
        return directory;
    }

    /** Refuses what {@link #apply} could not do, and changes nothing. */
    ChangeAccess.Result check(ChangeAccess request) {
        AccessCheck check = new AccessCheck(accounts, hosts);
        int created = 0;
        for (AccessChange change : request.changes()) {
            created += check.check(change) ? 1 : 0;
        }
        return new ChangeAccess.Result(created);
    }

    /** The clients that must go are ended only by {@link Admissions#endDoomed}, so that the actor can be answered first. */
    void apply(ChangeAccess request, Client actor) {
        for (AccessChange change : request.changes()) {
            apply(change, actor.describe());
        }
    }

    void createHost(String name) {
        hosts.put(name, new VirtualHost(context, streams, name));
    }

    /** Creates those of a node's settings that are missing, and opens them to that node's administrator. */
    void fixHosts(int node, List<String> names) {
        SeedUser seed = accounts.seed(node);
        for (String name : names) {
            if (!hosts.containsKey(name)) {
                createHost(name);
                if (seed != null && accounts.user(seed.name()) != null) {
                    accounts.change(seed.name(), user -> user.withPermission(name, Permission.FULL));
                }
            }
        }
        hosts.forEach((name, host) -> host.setProfile(host.profile().withFixed(names.contains(name))));
        directory = null;
    }

    /** A node that joins a cluster brings no user with it: only a later change to its settings counts. */
    void seed(int node, SeedUser next) {
        AccessCheck.requireName("user", next.name());
        SeedUser last = accounts.seed(node);
        boolean counts = last != null || !accounts.isSeeded();
        accounts.setSeed(node, next);
        directory = null;
        if (!counts) {
            return;
        }
        User guest = last != null && last.isDefault() ? accounts.user(last.name()) : null;
        if (guest != null
                && !guest.name().equals(next.name())
                && guest.password().equals(requireNonNull(last).password())) {
            apply(new AccessChange.DeleteUser(guest.name()), "the settings of node " + node);
        }
        accounts.change(next.name(), user -> makeAdministrator(user).withPassword(next.password()));
        if (last != null) {
            context.witness()
                    .note(
                            "",
                            "the settings of node " + node,
                            "made '" + next.name() + "' an administrator, with a password");
        }
    }

    private User makeAdministrator(User user) {
        User next = user.withTags(Stream.concat(user.tags().stream(), Stream.of(Tag.ADMINISTRATOR.label()))
                .distinct()
                .toList());
        for (VirtualHost host : hosts.values()) {
            next = host.profile().isFixed() ? next.withPermission(host.name(), Permission.FULL) : next;
        }
        return next;
    }

    private void apply(AccessChange change, String actor) {
        directory = null;
        context.witness().note("", actor, change.describe());
        if (change instanceof AccessChange.PutUser put) {
            accounts.change(put.name(), put::applyTo);
        } else if (change instanceof AccessChange.OfUser ofUser) {
            accounts.change(ofUser.user(), ofUser::applyTo);
            if (change instanceof AccessChange.SetPermission set && set.permission() == null) {
                admissions.doom(
                        client -> client.isOf(set.user()) && client.isIn(set.virtualHost()),
                        "user '" + set.user() + "' has lost access to vhost '" + set.virtualHost() + "'");
            }
        } else if (change instanceof AccessChange.DeleteUser delete) {
            accounts.delete(delete.name());
            admissions.doom(client -> client.isOf(delete.name()), "user '" + delete.name() + "' is deleted");
        } else if (change instanceof AccessChange.PutHost put) {
            VirtualHost host = hosts.computeIfAbsent(put.name(), name -> new VirtualHost(context, streams, name));
            host.setProfile(host.profile().with(put));
        } else if (change instanceof AccessChange.SetHostLimit set) {
            VirtualHost host = requireNonNull(hosts.get(set.virtualHost()));
            host.setProfile(host.profile().withLimit(set.limit(), set.value()));
        } else {
            deleteHost(((AccessChange.DeleteHost) change).name());
        }
    }

    private void deleteHost(String name) {
        // Its clients cannot wait: they give back their leases, and may have work to leave on the agenda.
        admissions.end(client -> client.isIn(name), "vhost '" + name + "' is deleted");
        context.runAgenda();
        requireNonNull(hosts.remove(name)).delete();
        parameters.deleteIn(name);
        for (String user : accounts.users().map(User::name).toList()) {
            accounts.change(user, old -> old.withPermission(name, null).withTopic(name, null, null));
        }
    }
}
