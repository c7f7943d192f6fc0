package io.millrace.engine.policy;

import static java.util.Objects.requireNonNull;

import io.millrace.codec.Encoder;
import io.millrace.codec.regex.NamePattern;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.core.Stored;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;

/** One version of a policy. A change replaces the object. */
final class StoredPolicy extends Persistent {
    private final long listId;
    private final ChangePolicy setting;
    private final NamePattern pattern;

    StoredPolicy(Store store, long listId, ChangePolicy setting, NamePattern pattern) {
        super(store);
        this.listId = listId;
        this.setting = setting;
        this.pattern = pattern;
    }

    StoredPolicy(Store store, Saved saved) {
        super(store, saved);
        this.listId = saved.state().number();
        this.setting = ChangePolicy.read(saved.state());
        this.pattern = NamePattern.of(requireNonNull(setting.policy()).pattern());
    }

    long listId() {
        return listId;
    }

    ChangePolicy setting() {
        return setting;
    }

    Policy policy() {
        return requireNonNull(setting.policy());
    }

    int patternSize() {
        return pattern.size();
    }

    boolean appliesTo(Policy.Scope subject, String name) {
        return policy().scope().includes(subject)
                && PolicyKeys.suits(policy().definition(), subject)
                && pattern.isFoundIn(name);
    }

    void delete() {
        markDeleted();
    }

    @Override
    protected int kind() {
        return Stored.POLICY;
    }

    @Override
    protected void write(Encoder out) {
        setting.write(out.number(listId));
    }
}
