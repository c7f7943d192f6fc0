package io.millrace.engine.session;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Outcome;
import io.millrace.engine.core.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The leases of one session, by number. */
final class Leases {
    private final Context context;
    private final Session session;
    private final TreeMap<Long, LeasePage> pages = new TreeMap<>();

    /** The page of the highest numbers. It stays while empty, or a prefetch of one would make a page each time. */
    private @Nullable LeasePage newest;

    /** Settlements mostly come in order. */
    private @Nullable LeasePage lastUsed;

    Leases(Context context, Session session) {
        this.context = context;
        this.session = session;
    }

    void adopt(LeasePage page) {
        pages.put(page.number(), page);
        newest = page;
    }

    void add(Lease lease) {
        LeasePage page = newest;
        if (page == null || page.number() != LeasePage.pageOf(lease.number())) {
            if (page != null && page.isEmpty()) {
                drop(page);
            }
            page = new LeasePage(context, session, LeasePage.pageOf(lease.number()));
            adopt(page);
        }
        page.add(lease);
    }

    @Nullable
    Lease find(long number) {
        LeasePage page = number < 0 ? null : page(LeasePage.pageOf(number));
        return page == null ? null : page.find(number);
    }

    /** The leases that a settlement names, in order. One that is already staged counts as unknown. */
    List<Lease> named(long number, boolean andEarlier) {
        boolean all = andEarlier && number == 0;
        Lease last = find(number);
        if (!all && (last == null || last.staged() != null)) {
            throw PRECONDITION_FAILED.because("unknown delivery tag " + Long.toUnsignedString(number));
        }
        if (!andEarlier) {
            return List.of(requireNonNull(last));
        }
        long upTo = all ? Long.MAX_VALUE : number;
        List<Lease> named = new ArrayList<>();
        for (LeasePage page : pages.headMap(LeasePage.pageOf(upTo), true).values()) {
            page.forEach(lease -> {
                if (lease.number() <= upTo && lease.staged() == null) {
                    named.add(lease);
                }
            });
        }
        return named;
    }

    /** Those in this range that are not staged, in order. */
    List<Lease> between(long first, long last) {
        List<Lease> found = new ArrayList<>();
        if (first <= last) {
            for (LeasePage page : pages.subMap(LeasePage.pageOf(first), true, LeasePage.pageOf(last), true)
                    .values()) {
                page.collect(first, last, found);
            }
        }
        return found;
    }

    void renew(long number) {
        Lease lease = requireNonNull(find(number));
        pageOf(lease).renew(lease);
    }

    void stage(Lease lease, @Nullable Outcome outcome) {
        pageOf(lease).stage(lease, outcome);
    }

    void remove(Lease lease) {
        LeasePage page = pageOf(lease);
        page.remove(lease);
        if (page.isEmpty() && page != newest) {
            drop(page);
        }
    }

    List<Lease> removeAll() {
        List<Lease> all = new ArrayList<>();
        for (LeasePage page : pages.values()) {
            page.forEach(all::add);
            page.delete();
        }
        pages.clear();
        newest = null;
        return all;
    }

    private LeasePage pageOf(Lease lease) {
        return requireNonNull(page(LeasePage.pageOf(lease.number())));
    }

    private @Nullable LeasePage page(long number) {
        if (lastUsed == null || lastUsed.number() != number || lastUsed.isDeleted()) {
            lastUsed = pages.get(number);
        }
        return lastUsed;
    }

    private void drop(LeasePage page) {
        pages.remove(page.number());
        page.delete();
    }
}
