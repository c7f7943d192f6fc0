package io.millrace.engine.session;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.access.Account;
import io.millrace.engine.access.Accounts;
import io.millrace.engine.access.Usage;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.SmallSets;
import io.millrace.engine.core.Stored;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.group.Asker;
import io.millrace.engine.queue.VirtualHost;
import io.millrace.engine.view.ClientView;
import io.millrace.engine.view.SessionInfo;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connection, as the engine sees it. */
public final class Client extends Persistent implements Asker, ClientView {
    private final Context context;
    private final LeaseLimit leaseLimit;
    private final long number;
    private final int node;
    private final @Nullable VirtualHost host;
    private final @Nullable Account account;
    private final Principal user;
    private final String description;
    private final boolean isListed;
    private final long connectedMillis;

    /** Encoded, since a client's properties take several times the memory as objects. */
    private final byte[] login;

    /** In the order of their opening. */
    private final Map<Integer, Session> sessions = new LinkedHashMap<>();

    private Set<Borrower> borrowers = Collections.emptySet();

    /** The message weight that its socket has room for. One delivery may overdraw it. */
    private long windowBytes;

    public Client(
            Context context,
            LeaseLimit leaseLimit,
            long number,
            int node,
            @Nullable VirtualHost host,
            @Nullable Account account,
            Connect request) {
        super(context.store());
        Encoder encoded = new Encoder();
        request.write(encoded);
        this.context = context;
        this.leaseLimit = leaseLimit;
        this.number = number;
        this.node = node;
        this.host = host;
        this.account = account;
        this.login = encoded.toArray();
        this.connectedMillis = context.nowMillis();
        this.user = request.user();
        this.description = describe(request);
        this.isListed = isListed(request);
        count(usage -> usage.addConnections(1));
    }

    private Client(Context context, LeaseLimit leaseLimit, Accounts accounts, Saved saved, Restored restored) {
        super(context.store(), saved);
        Decoder in = saved.state();
        this.context = context;
        this.leaseLimit = leaseLimit;
        this.number = in.number();
        this.node = in.count();
        this.host = restored.find(VirtualHost.class, in.number());
        boolean hasAccount = in.flag();
        this.login = in.bytes();
        this.connectedMillis = in.number();
        this.windowBytes = in.signed();
        Connect request = Connect.read(new Decoder(login));
        this.user = request.user();
        this.account = hasAccount ? accounts.find(user) : null;
        this.description = describe(request);
        this.isListed = isListed(request);
        count(usage -> usage.addConnections(1));
    }

    /** Whether it is a connection in an operator's eyes: one that is listed, and counts toward limits. */
    public static boolean isListed(Connect request) {
        return request.user().kind() != Principal.Kind.BROKER && !request.isVisit() && !request.equals(Connect.NOBODY);
    }

    /** Reads the saved clients, by number and in the order of their arrival, with all that they hold. */
    public static Map<Long, Client> loadAll(
            Context context, LeaseLimit leaseLimit, Accounts accounts, Restored restored) {
        Store store = context.store();
        Map<Long, Client> clients = new LinkedHashMap<>();
        store.load(Stored.CLIENT, saved -> {
            Client client = restored.add(new Client(context, leaseLimit, accounts, saved, restored));
            clients.put(client.number, client);
        });
        store.load(Stored.SESSION, saved -> {
            Session session = restored.add(new Session(context, saved, restored));
            session.client().add(session);
        });
        store.load(
                Stored.CONSUMER,
                saved -> restored.add(new Consumer(context, saved, restored)).attach());
        store.load(Stored.BORROWER, saved -> new Borrower(context, saved, restored).attach());
        store.load(Stored.LEASE_PAGE, saved -> new LeasePage(context, saved, restored).attach());
        store.load(Stored.SETTLEMENTS, saved -> DeferredSettlements.restore(context, saved, restored));
        return clients;
    }

    @Override
    public long number() {
        return number;
    }

    @Override
    public Connect login() {
        return Connect.read(new Decoder(login));
    }

    @Override
    public long connectedMillis() {
        return connectedMillis;
    }

    public boolean isListed() {
        return isListed;
    }

    public String userName() {
        return user.name();
    }

    public boolean isOf(String userName) {
        return user.isUser() && user.name().equals(userName);
    }

    public boolean isIn(String virtualHost) {
        return host != null && host.name().equals(virtualHost);
    }

    /** Null unless it has logged in as a user. */
    public @Nullable Account account() {
        return account;
    }

    public boolean hasHost() {
        return host != null;
    }

    @Override
    public int node() {
        return node;
    }

    /** Who it is, and from where. */
    public String describe() {
        return description;
    }

    /** Records a change that it has made, if there is one. */
    public void note(@Nullable String change) {
        if (change != null) {
            context.witness().note(host().name(), description, change);
        }
    }

    /** One without a virtual host has no sessions, and makes only requests about the cluster. */
    public VirtualHost host() {
        return requireNonNull(host);
    }

    public List<SessionInfo> summariseSessions() {
        return sessions.values().stream().map(Session::summarise).toList();
    }

    public @Nullable Session session(int sessionNumber) {
        return sessions.get(sessionNumber);
    }

    public void open(int sessionNumber, OpenSession request) {
        if (!sessions.containsKey(sessionNumber)) {
            add(new Session(context, this, sessionNumber, request.survivesRefusals()));
        }
    }

    public void grant(long bytes) {
        touch();
        boolean wasShut = !hasRoom();
        windowBytes += bytes;
        if (wasShut && hasRoom()) {
            Consumer.resumeInTurn(sessions.values().stream().flatMap(Session::consumers));
        }
    }

    /**
     * Ends its sessions and the queues that it owns.
     *
     * @param lostByBroker its node failed or stopped
     */
    public void close(boolean lostByBroker) {
        List.copyOf(borrowers).forEach(Borrower::stop);
        List.copyOf(sessions.values()).forEach(session -> session.close(lostByBroker));
        if (host != null) {
            host.deleteQueuesOf(id());
            host.shares().onClientClosed(id(), lostByBroker);
        }
        count(usage -> usage.addConnections(-1));
        markDeleted();
    }

    @Override
    public void answer(long ticket, Reply reply) {
        emit(new Effect.Answer(ticket, reply));
    }

    void emit(Effect effect) {
        context.emit(number, effect);
    }

    LeaseLimit leaseLimit() {
        return leaseLimit;
    }

    boolean hasRoom() {
        return windowBytes > 0;
    }

    void spendWindow(int bytes) {
        touch();
        windowBytes -= bytes;
    }

    Context context() {
        return context;
    }

    void add(Borrower borrower) {
        borrowers = SmallSets.with(borrowers, borrower);
    }

    void forget(Borrower borrower) {
        borrowers = SmallSets.without(borrowers, borrower);
    }

    void forget(Session session) {
        if (sessions.remove(session.number()) != null) {
            count(usage -> usage.addChannels(-1));
        }
    }

    @Override
    protected int kind() {
        return Stored.CLIENT;
    }

    @Override
    protected void write(Encoder out) {
        out.number(number)
                .number(node)
                .number(host == null ? 0 : host.id())
                .flag(account != null)
                .bytes(login)
                .number(connectedMillis)
                .signed(windowBytes);
    }

    private void add(Session session) {
        sessions.put(session.number(), session);
        count(usage -> usage.addChannels(1));
    }

    private void count(java.util.function.Consumer<Usage> change) {
        if (isListed && host != null) {
            change.accept(host.usage());
        }
        if (isListed && account != null) {
            change.accept(account.usage());
        }
    }

    private static String describe(Connect request) {
        String name = request.user().name();
        String peer = request.details().describe();
        return name.isEmpty() || peer.isEmpty() ? name + peer : name + " on " + peer;
    }
}
