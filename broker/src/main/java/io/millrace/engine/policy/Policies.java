package io.millrace.engine.policy;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.regex.NamePattern;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.core.Task;
import io.millrace.engine.view.Ruling;
import io.millrace.message.Fields;
import io.millrace.store.Saved;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The policies of one virtual host. Whatever they govern keeps its own ruling, so a change reaches all of it in a walk by name,
 * which takes as many batches as it needs.
 */
public final class Policies extends Task {
    /** Of all patterns together. It bounds the time that one declaration takes. */
    private static final int MAX_PATTERN_SIZE = 100_000;

    private static final int MAX_DEFINITION_BYTES = 4_096;
    private static final int WORK_PER_SUBJECT = 4;
    private static final int PATTERN_SIZE_PER_WORK = 50;

    /** The virtual host. */
    public interface Realm {
        long id();

        @Nullable
        Governed exchangeAfter(String name);

        @Nullable
        Governed targetAfter(String name);

        /** Refuses arguments that no queue could have. */
        void checkForQueues(Arguments arguments);
    }

    /** Stored by position. */
    private enum Walk {
        NONE,
        EXCHANGES,
        TARGETS
    }

    private final Realm realm;
    private final SortedMap<String, StoredPolicy> ofUsers = new TreeMap<>();
    private final SortedMap<String, StoredPolicy> ofOperator = new TreeMap<>();

    /** So that equal rulings take the memory of one. */
    private final Map<Ruling, Ruling> rulings = new HashMap<>();

    private int patternSize;
    private Walk walk = Walk.NONE;
    private String lastVisited = "";

    public Policies(Context context, Realm realm) {
        super(context);
        this.realm = realm;
    }

    /** @param realms by id */
    private Policies(Context context, Saved saved, LongFunction<Realm> realms) {
        super(context, saved);
        Decoder in = saved.state();
        this.realm = realms.apply(in.number());
        this.walk = in.choice(Walk.values());
        this.lastVisited = in.text();
    }

    /** Returns them by the id of their virtual host. */
    public static Map<Long, Policies> loadAll(Context context, Restored restored, LongFunction<Realm> realms) {
        Map<Long, Policies> byRealm = new HashMap<>();
        context.store().load(Stored.POLICIES, saved -> {
            Policies policies = restored.add(new Policies(context, saved, realms));
            byRealm.put(policies.realm.id(), policies);
        });
        context.store().load(Stored.POLICY, saved -> {
            StoredPolicy policy = new StoredPolicy(context.store(), saved);
            restored.get(Policies.class, policy.listId()).add(policy);
        });
        return byRealm;
    }

    /** As the requests that would set them, by name. */
    public List<ChangePolicy> list() {
        return all().map(StoredPolicy::setting).toList();
    }

    /** Returns the policy that had the name before, if there was one. */
    public @Nullable Policy change(ChangePolicy request) {
        StoredPolicy old = rank(request).get(request.name());
        Policy before = old == null ? null : old.policy();
        Policy wanted = request.policy();
        if (Objects.equals(before, wanted)) {
            return before;
        }
        NamePattern pattern = wanted == null ? null : check(request, wanted, old == null ? 0 : old.patternSize());
        if (old != null) {
            rank(request).remove(request.name());
            patternSize -= old.patternSize();
            old.delete();
        }
        if (pattern != null) {
            add(new StoredPolicy(store(), id(), request, pattern));
        }
        rulings.clear();
        begin(Walk.EXCHANGES);
        runSoon();
        return before;
    }

    /** Brings one subject up to date. */
    public void govern(Governed subject) {
        Policy.Scope scope = subject.scope();
        Ruling ruling = scope == null ? Ruling.NONE : rule(scope, subject.name());
        if (!ruling.equals(subject.ruling())) {
            subject.obey(ruling);
        }
    }

    /** An equal ruling that others have too. */
    public Ruling share(Ruling ruling) {
        return rulings.computeIfAbsent(ruling, Function.identity());
    }

    public void delete() {
        all().forEach(StoredPolicy::delete);
        endTask();
    }

    @Override
    protected void run() {
        while (walk != Walk.NONE && context().mayWork()) {
            Governed next = walk == Walk.EXCHANGES ? realm.exchangeAfter(lastVisited) : realm.targetAfter(lastVisited);
            if (next == null) {
                begin(walk == Walk.EXCHANGES ? Walk.TARGETS : Walk.NONE);
            } else {
                touch();
                lastVisited = next.name();
                context().spendWork(WORK_PER_SUBJECT + patternSize / PATTERN_SIZE_PER_WORK);
                govern(next);
            }
        }
        runAt(walk == Walk.NONE ? NEVER : context().nowMillis());
    }

    @Override
    protected int kind() {
        return Stored.POLICIES;
    }

    @Override
    protected void writeFields(Encoder out) {
        out.number(realm.id()).choice(walk).text(lastVisited);
    }

    private void begin(Walk next) {
        touch();
        walk = next;
        lastVisited = "";
    }

    private Ruling rule(Policy.Scope scope, String name) {
        StoredPolicy users = best(ofUsers, scope, name);
        StoredPolicy operators = scope == Policy.Scope.EXCHANGES ? null : best(ofOperator, scope, name);
        return share(new Ruling(
                users == null ? "" : users.setting().name(),
                operators == null ? "" : operators.setting().name(),
                PolicyKeys.combine(definitionOf(users), definitionOf(operators))));
    }

    /** Among equal priorities, the first by name. */
    private static @Nullable StoredPolicy best(SortedMap<String, StoredPolicy> rank, Policy.Scope scope, String name) {
        StoredPolicy best = null;
        for (StoredPolicy each : rank.values()) {
            if ((best == null || each.policy().priority() > best.policy().priority()) && each.appliesTo(scope, name)) {
                best = each;
            }
        }
        return best;
    }

    private static Fields definitionOf(@Nullable StoredPolicy policy) {
        return policy == null ? Fields.EMPTY : policy.policy().definition();
    }

    private NamePattern check(ChangePolicy request, Policy policy, int freedSize) {
        String description = "policy '" + request.name() + "'";
        if (request.name().isEmpty()) {
            throw PRECONDITION_FAILED.because("a policy needs a name");
        }
        Encoder encoded = new Encoder();
        policy.definition().write(encoded);
        if (encoded.size() > MAX_DEFINITION_BYTES) {
            throw PRECONDITION_FAILED.because(
                    "the definition of " + description + " has over " + MAX_DEFINITION_BYTES + " bytes");
        }
        if (request.ofOperator() && policy.scope() == Policy.Scope.EXCHANGES) {
            throw PRECONDITION_FAILED.because("an operator policy cannot apply to exchanges");
        }
        PolicyKeys.check(new Arguments(policy.definition(), description), request.ofOperator(), realm::checkForQueues);
        NamePattern pattern;
        try {
            pattern = NamePattern.of(policy.pattern());
        } catch (IllegalArgumentException e) {
            throw PRECONDITION_FAILED.because("the pattern of " + description + " cannot be used: " + e.getMessage());
        }
        if (patternSize - freedSize + pattern.size() > MAX_PATTERN_SIZE) {
            throw PRECONDITION_FAILED.because("with " + description + ", the patterns of this vhost would have over "
                    + MAX_PATTERN_SIZE + " parts");
        }
        return pattern;
    }

    private void add(StoredPolicy policy) {
        rank(policy.setting()).put(policy.setting().name(), policy);
        patternSize += policy.patternSize();
    }

    private SortedMap<String, StoredPolicy> rank(ChangePolicy request) {
        return request.ofOperator() ? ofOperator : ofUsers;
    }

    private Stream<StoredPolicy> all() {
        return Stream.concat(ofUsers.values().stream(), ofOperator.values().stream());
    }
}
