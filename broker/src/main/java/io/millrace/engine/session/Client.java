package io.millrace.engine.session;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Reply;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.SmallSets;
import io.millrace.engine.core.Stored;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.group.Asker;
import io.millrace.engine.queue.VirtualHost;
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
public final class Client extends Persistent implements Asker {
    private final Context context;
    private final LeaseLimit leaseLimit;
    private final long number;
    private final int node;
    private final VirtualHost host;
    private final String user;
    private final String description;

    /** In the order of their opening. */
    private final Map<Integer, Session> sessions = new LinkedHashMap<>();

    private Set<Borrower> borrowers = Collections.emptySet();

    /** The message weight that its socket has room for. One delivery may overdraw it. */
    private long windowBytes;

    public Client(Context context, LeaseLimit leaseLimit, long number, int node, VirtualHost host, Connect login) {
        super(context.store());
        this.context = context;
        this.leaseLimit = leaseLimit;
        this.number = number;
        this.node = node;
        this.host = host;
        this.user = login.user();
        this.description =
                user.isEmpty() || login.peer().isEmpty() ? user + login.peer() : user + " on " + login.peer();
    }

    private Client(Context context, LeaseLimit leaseLimit, Saved saved, Restored restored) {
        super(context.store(), saved);
        Decoder in = saved.state();
        this.context = context;
        this.leaseLimit = leaseLimit;
        this.number = in.number();
        this.node = in.count();
        this.host = restored.get(VirtualHost.class, in.number());
        this.user = in.text();
        this.description = in.text();
        this.windowBytes = in.signed();
    }

    /** Reads the saved clients, by number and in the order of their arrival, with all that they hold. */
    public static Map<Long, Client> loadAll(Context context, LeaseLimit leaseLimit, Restored restored) {
        Store store = context.store();
        Map<Long, Client> clients = new LinkedHashMap<>();
        store.load(Stored.CLIENT, saved -> {
            Client client = restored.add(new Client(context, leaseLimit, saved, restored));
            clients.put(client.number, client);
        });
        store.load(Stored.SESSION, saved -> {
            Session session = restored.add(new Session(context, saved, restored));
            session.client().sessions.put(session.number(), session);
        });
        store.load(
                Stored.CONSUMER,
                saved -> restored.add(new Consumer(context, saved, restored)).attach());
        store.load(Stored.BORROWER, saved -> new Borrower(context, saved, restored).attach());
        store.load(Stored.LEASE_PAGE, saved -> new LeasePage(context, saved, restored).attach());
        store.load(Stored.SETTLEMENTS, saved -> DeferredSettlements.restore(context, saved, restored));
        return clients;
    }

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
            context.witness().note(host.name(), description, change);
        }
    }

    public VirtualHost host() {
        return host;
    }

    public @Nullable Session session(int sessionNumber) {
        return sessions.get(sessionNumber);
    }

    public void open(int sessionNumber, OpenSession request) {
        sessions.computeIfAbsent(
                sessionNumber, absent -> new Session(context, this, sessionNumber, request.survivesRefusals()));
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
        host.deleteQueuesOf(id());
        host.shares().onClientClosed(id(), lostByBroker);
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
        sessions.remove(session.number());
    }

    @Override
    protected int kind() {
        return Stored.CLIENT;
    }

    @Override
    protected void write(Encoder out) {
        out.number(number)
                .number(node)
                .number(host.id())
                .text(user)
                .text(description)
                .signed(windowBytes);
    }
}
