package io.millrace.engine;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Claim;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.session.Client;
import io.millrace.engine.view.Duty;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.SortedMap;
import java.util.TreeMap;

/** Who has claimed what. See {@link Claim}. */
final class Duties {
    private final Store store;
    private final SortedMap<String, Holding> holdings = new TreeMap<>();

    Duties(Store store, Restored restored) {
        this.store = store;
        store.load(Stored.DUTY, saved -> {
            Holding holding = new Holding(store, saved, restored);
            holdings.put(holding.duty, holding);
        });
    }

    void carryOut(Client client, Claim claim) {
        Holding holding = holdings.get(claim.duty());
        if (holding == null && claim.action() == Claim.Action.TAKE && !client.isListed()) {
            holdings.put(claim.duty(), new Holding(store, claim, client));
        } else if (holding != null && claim.action() == Claim.Action.RELEASE) {
            release(holding);
        } else if (holding != null && claim.action() == Claim.Action.REPORT && holding.holder.equals(client)) {
            holding.setReport(claim.report());
        }
    }

    void onClientEnded(Client client) {
        if (!holdings.isEmpty() && !client.isListed()) {
            holdings.values().stream()
                    .filter(holding -> holding.holder.equals(client))
                    .toList()
                    .forEach(this::release);
        }
    }

    SortedMap<String, Duty> view() {
        SortedMap<String, Duty> view = new TreeMap<>();
        holdings.forEach((name, holding) -> view.put(name, new Duty(holding.holder.node(), holding.report)));
        return view;
    }

    private void release(Holding holding) {
        holdings.remove(holding.duty);
        holding.delete();
    }

    private static final class Holding extends Persistent {
        private final String duty;
        private final Client holder;
        private String report;

        Holding(Store store, Claim claim, Client holder) {
            super(store);
            this.duty = claim.duty();
            this.holder = holder;
            this.report = claim.report();
        }

        Holding(Store store, Saved saved, Restored restored) {
            super(store, saved);
            Decoder in = saved.state();
            this.duty = in.text();
            this.holder = restored.get(Client.class, in.number());
            this.report = in.text();
        }

        void setReport(String text) {
            touch();
            report = text;
        }

        void delete() {
            markDeleted();
        }

        @Override
        protected int kind() {
            return Stored.DUTY;
        }

        @Override
        protected void write(Encoder out) {
            out.text(duty).number(holder.id()).text(report);
        }
    }
}
