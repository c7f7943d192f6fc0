package io.millrace.engine;

import io.millrace.engine.access.Accounts;
import io.millrace.engine.command.Announce;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.ClusterRequest;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.GrantWindow;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Retire;
import io.millrace.engine.command.Submission;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Progress;
import io.millrace.engine.core.Restored;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.effect.EffectSink;
import io.millrace.engine.group.ReaderGroups;
import io.millrace.engine.policy.Parameters;
import io.millrace.engine.queue.HostLoader;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.session.Client;
import io.millrace.engine.session.LeaseLimit;
import io.millrace.engine.session.Session;
import io.millrace.engine.stream.AllStreams;
import io.millrace.engine.stream.Compactable;
import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.Directory;
import io.millrace.engine.view.HostView;
import io.millrace.store.Invariant;
import io.millrace.store.Store;
import io.millrace.store.activity.Recorder;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies committed batches, in order, to the state in a store, and emits their effects. One thread uses it. */
public final class Engine {
    /** The highest feature level that this release has. A change to what a command does needs a new one. */
    public static final int FEATURE_LEVEL = 1;

    private final Context context;
    private final LeaseLimit leaseLimit;
    private final Set<String> skippedCommands;
    private final Origins origins;
    private final AllStreams streams;
    private final Map<String, VirtualHost> hosts;
    private final Map<Long, Client> clients;
    private final Admissions admissions;
    private final Administration administration;
    private final ClusterCalls clusterCalls;
    private final Catalog catalog;
    private long appliedIndex;

    /** The command being applied, and its place in its batch. The timers that are due take the first places. */
    private @Nullable Command current;

    private int place;

    /** @param skippedCommands as {@link CommandFailedException#command} names them */
    public Engine(Store store, EffectSink sink, Set<String> skippedCommands) {
        this(store, sink, skippedCommands, Recorder.off());
    }

    public Engine(Store store, EffectSink sink, Set<String> skippedCommands, Recorder recorder) {
        Restored restored = new Restored();
        this.context = new Context(store, sink, recorder);
        requireFeatureLevel();
        this.skippedCommands = skippedCommands;
        this.leaseLimit = new LeaseLimit(context.progress());
        this.streams = new AllStreams(context);
        this.hosts = HostLoader.loadAll(context, streams, restored);
        Accounts accounts = new Accounts(store);
        this.clients = Client.loadAll(context, leaseLimit, accounts, restored);
        Duties duties = new Duties(store, restored);
        this.admissions = new Admissions(context, leaseLimit, hosts, accounts, clients, duties);
        Parameters parameters = new Parameters(store);
        this.catalog = new CatalogReader(hosts, clients, duties, parameters);
        this.administration = new Administration(context, streams, hosts, accounts, admissions, parameters);
        this.clusterCalls = new ClusterCalls(context, hosts, parameters, administration, admissions);
        ReaderGroups.loadMembers(context, restored);
        this.appliedIndex = store.checkpointIndex();
        this.origins = new Origins(store);
    }

    public long appliedIndex() {
        return appliedIndex;
    }

    /** The time of the last batch. */
    public long timeMillis() {
        return context.nowMillis();
    }

    /** Tells the meters the time, so that rates fall and ages grow while no batch comes. */
    public void advanceMeters(long timeMillis) {
        context.meters().advanceTo(timeMillis);
    }

    /** A summary of every effect so far. */
    public long digest() {
        return context.progress().digest();
    }

    /** When a batch is next needed even if no command comes; {@link Long#MAX_VALUE} for never. */
    public long nextDueMillis() {
        return context.nextDueMillis();
    }

    /** What commands do now: the lowest level that the members' releases have, unless it was once higher. */
    public int featureLevel() {
        return context.progress().featureLevel();
    }

    /** Null if that node has never registered. */
    public @Nullable Origin origin(int node) {
        return origins.find(node);
    }

    public Collection<Origin> origins() {
        return origins.all();
    }

    /** See {@link Progress#identity}. */
    public long identity() {
        return context.progress().identity();
    }

    /** Null if there is no such virtual host. */
    public @Nullable HostView view(String virtualHost) {
        VirtualHost host = hosts.get(virtualHost);
        return host == null ? null : new HostReader(context, origins, host, appliedIndex());
    }

    public Catalog catalog() {
        return catalog;
    }

    /** The same object until something in it changes. */
    public Directory directory() {
        return administration.directory();
    }

    /** See {@link AllStreams#takeNames}. */
    public void takeStreamNames(Map<Long, String> namesById) {
        streams.takeNames(namesById);
    }

    /** See {@link AllStreams#takeCompactable}. */
    public void takeCompactable(Collection<Compactable> into) {
        streams.takeCompactable(into);
    }

    /** Moves past an index of the journal that holds no batch. */
    public void pass(long index) {
        Invariant.check(index == appliedIndex + 1, "a batch came out of order");
        appliedIndex = index;
    }

    public void apply(long index, Batch batch) {
        Invariant.check(index == appliedIndex + 1, "a batch came out of order");
        if (batch.digestIndex() == appliedIndex && batch.digest() != digest() && skippedCommands.isEmpty()) {
            throw new IllegalStateException(
                    "the journal up to batch " + appliedIndex + " gave other effects than when it"
                            + " was written; start the release that wrote it, and stop that cleanly");
        }
        appliedIndex = index;
        place = 0;
        current = null;
        try {
            context.beginBatch(index, batch.timeMillis());
            // The clients that a node has lost end first, or their leases would time out as if by their own fault.
            while (context.mayRunTimer() && !batch.endsAnIncarnation()) {
                place++;
                if (isSkipped()) {
                    context.cancelFirstTimer();
                } else {
                    context.runFirstTimer();
                }
            }
            batch.submissions().forEach(this::apply);
        } catch (RuntimeException e) {
            throw new CommandFailedException(
                    commandName(), current == null ? "a timer" : current.kind().name(), e);
        }
    }

    private void apply(Submission submission) {
        Origin origin = origins.findOrAdd(submission.node());
        if (!origin.advance(submission)) {
            return;
        }
        for (Parcel parcel : submission.parcels()) {
            for (Command command : parcel.commands()) {
                place++;
                current = command;
                if (!isSkipped()) {
                    apply(origin, parcel.client(), parcel.session(), command);
                    context.runAgenda();
                }
            }
        }
    }

    private void apply(Origin origin, long clientNumber, int sessionNumber, Command command) {
        Client client = clients.get(clientNumber);
        Session session = client == null ? null : client.session(sessionNumber);
        switch (command.kind()) {
            case REGISTER -> register(origin, (Register) command);
            case RETIRE -> retire(origin, (Retire) command);
            case CONFIGURE -> configure(origin, (Configure) command);
            case ANNOUNCE -> origin.announce(((Announce) command).endpoints());
            case CALL -> {
                if (client != null) {
                    call(client, (Call) command);
                }
            }
            case CONNECT ->
                context.emit(clientNumber, admissions.connect(origin.node(), clientNumber, (Connect) command));
            case DISCONNECT -> disconnect(clientNumber, false);
            case GRANT_WINDOW -> {
                if (client != null) {
                    client.grant(((GrantWindow) command).bytes());
                }
            }
            case OPEN_SESSION -> {
                if (client != null) {
                    context.emit(clientNumber, admissions.openSession(client, sessionNumber, (OpenSession) command));
                }
            }
            case CLOSE_SESSION -> {
                if (session != null) {
                    session.close(false);
                }
                context.emit(clientNumber, new Effect.SessionClosed(sessionNumber));
            }
            default -> {
                if (session != null) {
                    applyOrFail(session, command);
                }
            }
        }
    }

    private void call(Client client, Call call) {
        if (call.request() instanceof ClusterRequest || !client.hasHost()) {
            clusterCalls.answer(client, call);
            return;
        }
        Reply reply = Calls.answer(origins, admissions, client, call);
        if (reply != null) {
            client.answer(call.ticket(), reply);
        }
    }

    private void applyOrFail(Session session, Command command) {
        try {
            SessionCommands.apply(admissions, session, command);
        } catch (RefusedException e) {
            session.refuse(e.refusal(), command.kind());
        }
    }

    private void register(Origin origin, Register register) {
        endClientsOf(origin);
        context.progress().drawIdentity(origin.incarnation());
        origin.setFeatureLevel(register.featureLevel());
        raiseFeatureLevel();
    }

    private void retire(Origin origin, Retire retire) {
        endClientsOf(origin);
        if (!retire.member()) {
            origin.leave();
            raiseFeatureLevel();
        }
    }

    private void endClientsOf(Origin origin) {
        origin.announce(Collections.emptySortedMap());
        clients.entrySet().stream()
                .filter(client -> client.getValue().node() == origin.node())
                .map(Map.Entry::getKey)
                .toList()
                .forEach(number -> disconnect(number, true));
    }

    private void raiseFeatureLevel() {
        origins.all().stream()
                .filter(Origin::isMember)
                .mapToInt(Origin::featureLevel)
                .min()
                .ifPresent(context.progress()::raiseFeatureLevel);
        requireFeatureLevel();
    }

    private void configure(Origin origin, Configure settings) {
        administration.fixHosts(origin.node(), settings.virtualHosts());
        context.progress().setLeaseTimeoutMillis(settings.leaseTimeoutMillis());
        leaseLimit.set(settings.maxLeases());
        if (!settings.streams().equals(context.progress().streamRules())) {
            context.progress().setStreamRules(settings.streams());
            hosts.values().forEach(host -> host.streams().onRulesChanged());
        }
        if (!settings.groups().equals(context.progress().groupRules())) {
            context.progress().setGroupRules(settings.groups());
            hosts.values().forEach(host -> host.groups().onRulesChanged());
        }
    }

    private void disconnect(long number, boolean lostByBroker) {
        Client client = clients.remove(number);
        if (client != null) {
            client.close(lostByBroker);
            admissions.duties().onClientEnded(client);
        }
        context.emit(number, new Effect.Disconnected(Parcel.NO_SESSION));
    }

    private void requireFeatureLevel() {
        int level = featureLevel();
        if (level > FEATURE_LEVEL) {
            throw new IllegalStateException("the data are at feature level " + level + ", and this release has only "
                    + FEATURE_LEVEL + "; use a newer one");
        }
    }

    private boolean isSkipped() {
        return !skippedCommands.isEmpty() && skippedCommands.contains(commandName());
    }

    private String commandName() {
        return appliedIndex + ":" + place;
    }
}
