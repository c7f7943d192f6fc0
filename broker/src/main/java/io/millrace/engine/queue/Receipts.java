package io.millrace.engine.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.codec.Decoder;
import io.millrace.codec.Digest;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Stored;
import io.millrace.message.Stamp;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.table.Keys;
import io.millrace.store.table.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/**
 * The {@link Stamp}s of the last messages that a virtual host took from each source. A link sends again only what was in flight
 * when it failed, and sends that first. So the bound is a count, and an outage may be long. Rows go a generation at a time.
 */
public final class Receipts {
    /** More than any prefetch. */
    static final int GENERATION = 1 << 16;

    private static final long KEPT_MILLIS = 30 * 86_400_000L;
    private static final int MAX_SOURCES = 10_000;
    private static final int FORGOTTEN_AT_ONCE = 16;
    private static final byte[] NOTHING = {};

    private final Context context;
    private final long host;
    private final Map<Digest, Source> sources = new LinkedHashMap<>();

    Receipts(Context context, long host) {
        this.context = context;
        this.host = host;
    }

    static void load(Context context, LongFunction<Receipts> ofHost) {
        context.store().load(Stored.RECEIPTS, saved -> {
            Source source = new Source(context, saved, ofHost);
            source.owner.sources.put(source.name, source);
        });
    }

    /** Each user has receipts of their own, so that none can make another's messages pass for repeats. */
    public boolean has(String user, String stamp) {
        Source source = sources.get(nameOf(user, stamp));
        if (source == null && sources.size() >= MAX_SOURCES && stale().isEmpty()) {
            throw Refusal.Reason.PRECONDITION_FAILED.because(
                    "a vhost takes stamped messages from " + MAX_SOURCES + " queues at most");
        }
        return source != null && source.has(Digest.of(stamp.getBytes(UTF_8)));
    }

    public void add(String user, String stamp) {
        Digest name = nameOf(user, stamp);
        Source source = sources.get(name);
        if (source == null) {
            stale().forEach(Source::delete);
            source = new Source(this, name);
            sources.put(name, source);
        }
        source.add(Digest.of(stamp.getBytes(UTF_8)));
    }

    void deleteAll() {
        List.copyOf(sources.values()).forEach(Source::delete);
    }

    /** Only a new source makes the receipts grow, so that is when old ones go. */
    private List<Source> stale() {
        return sources.values().stream()
                .filter(source -> source.lastMillis + KEPT_MILLIS <= context.nowMillis())
                .limit(FORGOTTEN_AT_ONCE)
                .toList();
    }

    private static Digest nameOf(String user, String stamp) {
        return Digest.of(new Encoder().text(user).text(Stamp.sourceOf(stamp)).toArray());
    }

    private static final class Source extends Persistent {
        private final Receipts owner;
        private final Digest name;
        private long current;
        private long previous;
        private int count;
        private long lastMillis;

        Source(Receipts owner, Digest name) {
            super(owner.context.store());
            this.owner = owner;
            this.name = name;
            this.current = owner.context.progress().nextTurn();
            this.previous = owner.context.progress().nextTurn();
        }

        Source(Context context, Saved saved, LongFunction<Receipts> ofHost) {
            super(context.store(), saved);
            Decoder in = saved.state();
            this.owner = ofHost.apply(in.number());
            this.name = new Digest(in.number(), in.number());
            this.current = in.number();
            this.previous = in.number();
            this.count = in.count();
            this.lastMillis = in.number();
        }

        boolean has(Digest stamp) {
            return table().get(key(current, stamp)) != null || table().get(key(previous, stamp)) != null;
        }

        void add(Digest stamp) {
            touch();
            if (count == GENERATION) {
                table().deleteAll(Stored.RECEIPT_ROW, previous);
                previous = current;
                current = owner.context.progress().nextTurn();
                count = 0;
            }
            table().insert(key(current, stamp), NOTHING);
            count++;
            lastMillis = owner.context.nowMillis();
        }

        void delete() {
            table().deleteAll(Stored.RECEIPT_ROW, previous);
            table().deleteAll(Stored.RECEIPT_ROW, current);
            owner.sources.remove(name);
            markDeleted();
        }

        @Override
        protected int kind() {
            return Stored.RECEIPTS;
        }

        @Override
        protected void write(Encoder out) {
            out.number(owner.host)
                    .number(name.high())
                    .number(name.low())
                    .number(current)
                    .number(previous)
                    .number(count)
                    .number(lastMillis);
        }

        private Table table() {
            return owner.context.store().table();
        }

        private static byte[] key(long generation, Digest stamp) {
            return Keys.of(Stored.RECEIPT_ROW, generation, stamp.high(), stamp.low());
        }
    }
}
