package io.millrace.engine.access;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.access.HostProfile;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.SeedUser;
import io.millrace.engine.command.access.User;
import io.millrace.engine.core.Stored;
import io.millrace.engine.view.Directory;
import io.millrace.store.Store;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All users, and the administrators that the nodes' settings have named. */
public final class Accounts {
    private final Store store;
    private final SortedMap<String, Account> byName = new TreeMap<>();
    private final SortedMap<Integer, Seed> seeds = new TreeMap<>();

    public Accounts(Store store) {
        this.store = store;
        store.load(Stored.ACCOUNT, saved -> {
            Account account = new Account(store, saved);
            byName.put(account.user().name(), account);
        });
        store.load(Stored.SEED, saved -> {
            Seed seed = new Seed(store, saved);
            seeds.put(seed.node(), seed);
        });
    }

    /** In the order of their names. */
    public Stream<User> users() {
        return byName.values().stream().map(Account::user);
    }

    public int size() {
        return byName.size();
    }

    public @Nullable User user(String name) {
        Account account = byName.get(name);
        return account == null ? null : account.user();
    }

    public @Nullable Account find(Principal principal) {
        Account account = byName.get(principal.name());
        return account != null && principal.is(account.user()) ? account : null;
    }

    /** Creates the user first, if there is none. */
    public void change(String name, UnaryOperator<User> change) {
        Account account = byName.computeIfAbsent(name, absent -> new Account(store, name));
        User next = change.apply(account.user());
        if (!next.equals(account.user())) {
            account.set(next);
        }
    }

    public void delete(String name) {
        requireNonNull(byName.remove(name)).delete();
    }

    public boolean isSeeded() {
        return !seeds.isEmpty();
    }

    public @Nullable SeedUser seed(int node) {
        Seed seed = seeds.get(node);
        return seed == null ? null : seed.user();
    }

    public void setSeed(int node, SeedUser user) {
        seeds.computeIfAbsent(node, absent -> new Seed(store, node, user)).set(user);
    }

    public Directory toDirectory(Stream<HostProfile> hosts) {
        SortedMap<String, User> users = new TreeMap<>();
        Map<String, User> byKey = new HashMap<>();
        users().forEach(user -> {
            users.put(user.name(), user);
            user.keys().forEach(key -> byKey.put(key.id(), user));
        });
        SortedMap<String, HostProfile> profiles = new TreeMap<>();
        hosts.forEach(host -> profiles.put(host.name(), host));
        SortedMap<Integer, SeedUser> seeded = new TreeMap<>();
        seeds.forEach((node, seed) -> seeded.put(node, seed.user()));
        return new Directory(users, byKey, profiles, seeded);
    }
}
