package io.millrace.engine.session;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.store.Saved;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A session's leases with neighbouring numbers. They share one timer, and a checkpoint writes only changed pages. */
final class LeasePage extends Task {
    private static final int SIZE = 64;

    private final Session session;
    private final long number;
    private final @Nullable Lease[] slots = new Lease[SIZE];
    private int count;

    LeasePage(Context context, Session session, long number) {
        super(context);
        this.session = session;
        this.number = number;
    }

    LeasePage(Context context, Saved saved, Restored restored) {
        super(context, saved);
        Decoder in = saved.state();
        this.session = restored.get(Session.class, in.number());
        this.number = in.number();
        for (; in.hasMore(); count++) {
            Lease lease = new Lease(in, restored);
            slots[slot(lease.number())] = lease;
        }
    }

    static long pageOf(long lease) {
        return lease / SIZE;
    }

    /** Makes a page that was read at start-up known to its session. */
    void attach() {
        session.leases().adopt(this);
        forEach(lease -> session.count(lease, 1));
    }

    long number() {
        return number;
    }

    boolean isEmpty() {
        return count == 0;
    }

    @Nullable
    Lease find(long lease) {
        return slots[slot(lease)];
    }

    void forEach(java.util.function.Consumer<Lease> visitor) {
        for (Lease lease : slots) {
            if (lease != null) {
                visitor.accept(lease);
            }
        }
    }

    void collect(long first, long last, List<Lease> into) {
        long end = Math.min(last, number * SIZE + SIZE - 1);
        for (long next = Math.max(first, number * SIZE); next <= end; next++) {
            Lease lease = find(next);
            if (lease != null && lease.staged() == null) {
                into.add(lease);
            }
        }
    }

    void add(Lease lease) {
        touch();
        slots[slot(lease.number())] = lease;
        count++;
        runBy(lease.deadlineMillis());
    }

    void remove(Lease lease) {
        touch();
        slots[slot(lease.number())] = null;
        count--;
    }

    /** The timer stays, and finds the later deadline when it runs. */
    void renew(Lease lease) {
        touch();
        lease.renew(context().nowMillis());
    }

    void stage(Lease lease, @Nullable Outcome outcome) {
        touch();
        lease.stage(outcome);
    }

    void delete() {
        endTask();
    }

    @Override
    protected void run() {
        do {
            Optional<Lease> first =
                    Arrays.stream(slots).filter(Objects::nonNull).min(Comparator.comparingLong(Lease::deadlineMillis));
            runAt(first.map(Lease::deadlineMillis).orElse(NEVER));
            if (!isDue()) {
                return;
            }
            session.timeOut(first.orElseThrow());
        } while (!isDeleted() && context().mayWork());
    }

    @Override
    protected int kind() {
        return Stored.LEASE_PAGE;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.number(session.id()).number(number);
        forEach(lease -> lease.write(out));
    }

    private static int slot(long lease) {
        return (int) (lease & (SIZE - 1));
    }
}
