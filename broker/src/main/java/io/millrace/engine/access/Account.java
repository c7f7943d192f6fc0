package io.millrace.engine.access;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.access.User;
import io.millrace.engine.core.Stored;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;

/** A user, as the engine keeps it. */
public final class Account extends Persistent {
    private final Usage usage = new Usage();
    private User user;

    Account(Store store, String name) {
        super(store);
        this.user = new User(id(), name);
    }

    Account(Store store, Saved saved) {
        super(store, saved);
        this.user = User.read(id(), saved.state());
    }

    public User user() {
        return user;
    }

    public Usage usage() {
        return usage;
    }

    void set(User next) {
        touch();
        user = next;
    }

    void delete() {
        markDeleted();
    }

    @Override
    protected int kind() {
        return Stored.ACCOUNT;
    }

    @Override
    protected void write(Encoder out) {
        user.write(out);
    }
}
