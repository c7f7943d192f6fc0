package io.millrace.engine;

import io.millrace.engine.access.Account;
import io.millrace.engine.access.Accounts;
import io.millrace.engine.access.Usage;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.EndClient;
import io.millrace.engine.command.access.Limit;
import io.millrace.engine.command.access.Limits;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.millrace.engine.core.Context;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.session.Client;
import io.millrace.engine.session.LeaseLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Lets clients in, within the limits of their users and virtual hosts, and puts them out. */
final class Admissions {
    private record Doom(Client client, String reason) {}

    private final Context context;
    private final LeaseLimit leaseLimit;
    private final Map<String, VirtualHost> hosts;
    private final Accounts accounts;
    private final Map<Long, Client> clients;
    private final Duties duties;

    /** Empty between commands. */
    private final List<Doom> doomed = new ArrayList<>();

    Admissions(
            Context context,
            LeaseLimit leaseLimit,
            Map<String, VirtualHost> hosts,
            Accounts accounts,
            Map<Long, Client> clients,
            Duties duties) {
        this.context = context;
        this.leaseLimit = leaseLimit;
        this.hosts = hosts;
        this.accounts = accounts;
        this.clients = clients;
        this.duties = duties;
    }

    Duties duties() {
        return duties;
    }

    Effect connect(int node, long number, Connect request) {
        try {
            if (!clients.containsKey(number)) {
                clients.put(number, admit(node, number, request));
            }
            return new Effect.Done(Parcel.NO_SESSION);
        } catch (RefusedException e) {
            return new Effect.Refused(Parcel.NO_SESSION, e.refusal(), request.kind());
        }
    }

    Effect openSession(Client client, int number, OpenSession request) {
        try {
            if (!client.hasHost()) {
                throw Refusal.Reason.NOT_ALLOWED.because("a session needs a vhost");
            }
            if (client.session(number) == null && client.isListed()) {
                requireRoom(client.account(), client.host(), Limit.CHANNELS, Usage::channels);
            }
            client.open(number, request);
            return new Effect.Done(number);
        } catch (RefusedException e) {
            return new Effect.Refused(number, e.refusal(), Command.Kind.OPEN_SESSION);
        }
    }

    /** Makes a queue or stream of this name by the given means, unless it would be one too many. */
    <T> T create(Client client, String name, Supplier<T> creation) {
        VirtualHost host = client.host();
        if (host.hasQueue(name) || host.findStream(name) != null) {
            return creation.get();
        }
        Account account = client.account();
        requireBelow(host.queueCount(), host.profile().limits(), name, "in vhost '" + host.name() + "'");
        if (account != null && account.user().limits().values().containsKey(Limit.QUEUES)) {
            long count = hosts.values().stream()
                    .mapToLong(each -> each.countCreatedBy(account.id()))
                    .sum();
            requireBelow(
                    count,
                    account.user().limits(),
                    name,
                    "of user '" + account.user().name() + "'");
        }
        T result = creation.get();
        if (account != null) {
            host.credit(name, account.id());
        }
        return result;
    }

    void end(EndClient request, Client actor) {
        Client client = clients.get(request.client());
        if (client == null || !client.isListed() || !client.userName().equals(request.user())) {
            throw Refusal.Reason.NOT_FOUND.because("there is no such connection");
        }
        context.witness().note(client.host().name(), actor.describe(), "closed the connection of " + client.describe());
        doomed.add(new Doom(client, request.reason()));
    }

    void end(Predicate<Client> which, String reason) {
        clients.values().stream().filter(which).toList().forEach(client -> end(client, reason));
    }

    /** Marks clients for {@link #endDoomed}. */
    void doom(Predicate<Client> which, String reason) {
        clients.values().stream().filter(which).forEach(client -> doomed.add(new Doom(client, reason)));
    }

    void endDoomed() {
        doomed.forEach(doom -> end(doom.client(), doom.reason()));
        doomed.clear();
    }

    /** Being put out is no fault of the messages that the client held, so it does not count toward their delivery limits. */
    private void end(Client client, String reason) {
        if (clients.remove(client.number(), client)) {
            client.close(true);
            duties.onClientEnded(client);
            context.emit(client.number(), new Effect.Ended(reason));
        }
    }

    private Client admit(int node, long number, Connect request) {
        String name = request.virtualHost();
        VirtualHost host = hosts.get(name);
        if (host == null && !(name.equals(Connect.NO_HOST) && !Client.isListed(request))) {
            throw Refusal.Reason.NOT_ALLOWED.because("vhost " + name + " not found");
        }
        Principal user = request.user();
        Account account = accounts.find(user);
        boolean isTakenAtItsWord = !user.isUser() || (user.id() == Principal.NO_ID && !accounts.isSeeded());
        if (!isTakenAtItsWord && (account == null || (host != null && !mayEnter(account.user(), request)))) {
            throw (request.isVisit() ? Refusal.Reason.ACCESS_REFUSED : Refusal.Reason.NOT_ALLOWED)
                    .because("access to vhost '" + name + "' refused for user '" + user.name() + "'");
        }
        if (host != null && Client.isListed(request)) {
            requireRoom(account, host, Limit.CONNECTIONS, Usage::connections);
        }
        return new Client(context, leaseLimit, number, node, host, account, request);
    }

    /** Those who watch over the broker may look into every virtual host, though they have no rights there. */
    private static boolean mayEnter(User user, Connect request) {
        return user.permissions().containsKey(request.virtualHost())
                || (request.isVisit() && Tag.MONITORING.isIn(user.tags()));
    }

    private static void requireRoom(
            @Nullable Account account, VirtualHost host, Limit limit, ToLongFunction<Usage> held) {
        long ofHost = host.profile().limits().of(limit);
        if (held.applyAsLong(host.usage()) >= ofHost) {
            throw reached("vhost '" + host.name() + "'", limit, ofHost);
        }
        if (account != null
                && held.applyAsLong(account.usage()) >= account.user().limits().of(limit)) {
            throw reached(
                    "user '" + account.user().name() + "'",
                    limit,
                    account.user().limits().of(limit));
        }
    }

    private static RefusedException reached(String who, Limit limit, long max) {
        return Refusal.Reason.NOT_ALLOWED.because(
                limit.noun() + " refused for " + who + ": " + limit.noun() + " limit (" + max + ") is reached");
    }

    private static void requireBelow(long count, Limits limits, String name, String whose) {
        if (count >= limits.of(Limit.QUEUES)) {
            throw Refusal.Reason.AGAINST_POLICY.because("cannot declare queue '" + name + "': queue limit " + whose
                    + " (" + limits.of(Limit.QUEUES) + ") is reached");
        }
    }
}
