package io.millrace.engine.access;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.core.Stored;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;

/** The administrator that one node's settings named at its last start. */
final class Seed extends Persistent {
    private final int node;
    private SeedUser user;

    Seed(Store store, int node, SeedUser user) {
        super(store);
        this.node = node;
        this.user = user;
    }

    Seed(Store store, Saved saved) {
        super(store, saved);
        this.node = saved.state().count();
        this.user = SeedUser.read(saved.state());
    }

    int node() {
        return node;
    }

    SeedUser user() {
        return user;
    }

    void set(SeedUser next) {
        touch();
        user = next;
    }

    @Override
    protected int kind() {
        return Stored.SEED;
    }

    @Override
    protected void write(Encoder out) {
        user.write(out.number(node));
    }
}
