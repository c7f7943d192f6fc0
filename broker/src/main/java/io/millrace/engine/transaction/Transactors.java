package io.millrace.engine.transaction;

import static io.millrace.engine.command.Refusal.Reason.UNKNOWN_PRODUCER;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** The transactional ids of one virtual host. */
public final class Transactors {
    /** The memory of one, beside its name. */
    private static final int TRANSACTOR_BYTES = 512;

    private final Context context;
    private final long hostId;
    private final SortedMap<String, Transactor> byName = new TreeMap<>();
    private long bytes;

    public Transactors(Context context, long hostId) {
        this.context = context;
        this.hostId = hostId;
    }

    /** Call it once all that can take part in a transaction is restored. */
    public static void load(Context context, Restored restored, LongFunction<Transactors> transactorsOfHost) {
        context.store().load(Stored.TRANSACTOR, saved -> {
            Transactor transactor = new Transactor(context, saved, restored, transactorsOfHost);
            transactor.owner().remember(transactor);
        });
    }

    public Collection<Transactor> all() {
        return byName.values();
    }

    public @Nullable Transactor find(String name) {
        return byName.get(name);
    }

    public ProducerId init(InitProducer request) {
        if (request.transaction().isEmpty()) {
            return newProducer();
        }
        Transactor transactor = byName.get(request.transaction());
        if (transactor != null) {
            return transactor.restart(request);
        }
        if (bytes + weightOf(request.transaction())
                > context.progress().groupRules().limits().totalBytes()) {
            throw Refusal.Reason.AGAINST_POLICY.because(
                    "there is no memory for more than these " + byName.size() + " transactional ids");
        }
        transactor = new Transactor(context, this, request);
        remember(transactor);
        return transactor.producer();
    }

    /** Refuses all but the id's present holder. */
    public Transactor requireHeldBy(String name, ProducerId producer) {
        Transactor transactor = require(name);
        transactor.requireHolder(producer);
        return transactor;
    }

    public ProducerId end(EndTransaction request) {
        return require(request.transaction()).end(request);
    }

    /** An open transaction is left unfinished, so all that takes part in it must go too. */
    public void deleteAll() {
        List.copyOf(all()).forEach(Transactor::delete);
    }

    ProducerId newProducer() {
        return new ProducerId(context.progress().nextProducerId(), 0);
    }

    long hostId() {
        return hostId;
    }

    void forget(Transactor transactor) {
        byName.remove(transactor.name());
        bytes -= weightOf(transactor.name());
    }

    private void remember(Transactor transactor) {
        byName.put(transactor.name(), transactor);
        bytes += weightOf(transactor.name());
    }

    private static long weightOf(String name) {
        return TRANSACTOR_BYTES + 2L * name.length();
    }

    private Transactor require(String name) {
        Transactor transactor = byName.get(name);
        if (transactor == null) {
            throw UNKNOWN_PRODUCER.because("no producer holds the transactional id '" + name + "'");
        }
        return transactor;
    }
}
