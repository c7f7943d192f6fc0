package io.millrace.engine.queue;

import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Context;
import io.millrace.engine.core.Restored;
import io.millrace.engine.policy.Governed;
import io.millrace.engine.policy.Policies;
import io.millrace.engine.routing.Target;
import io.millrace.engine.stream.Stream;
import io.millrace.engine.view.Ruling;
import io.millrace.message.Fields;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Ties a virtual host to its policies. One that has never had any stores nothing for them. */
public final class HostPolicies implements Policies.Realm {
    private final VirtualHost host;
    private @Nullable Policies policies;

    HostPolicies(VirtualHost host) {
        this.host = host;
    }

    static void load(Context context, Restored restored) {
        LongFunction<HostPolicies> ofHost =
                id -> restored.get(VirtualHost.class, id).policies();
        Policies.loadAll(context, restored, ofHost::apply)
                .forEach((id, policies) -> ofHost.apply(id).policies = policies);
    }

    public List<ChangePolicy> list() {
        return policies == null ? List.of() : policies.list();
    }

    /** See {@link Policies#change}. */
    public @Nullable Policy change(ChangePolicy request) {
        if (policies == null) {
            policies = new Policies(host.context(), this);
        }
        return policies.change(request);
    }

    @Override
    public long id() {
        return host.id();
    }

    @Override
    public @Nullable Governed exchangeAfter(String name) {
        String next = host.router().names().higher(name);
        return next == null ? null : host.router().find(next);
    }

    @Override
    public @Nullable Governed targetAfter(String name) {
        List<Target> next = host.targetsAfter(name, 1);
        return next.isEmpty() ? null : (Governed) next.get(0);
    }

    @Override
    public void checkForQueues(Arguments arguments) {
        var unused = QueueOptions.of(
                new DeclareQueue("", DeclareQueue.Access.SHARED, true, false, arguments.fields()),
                Fields.EMPTY,
                arguments.owner());
    }

    void govern(Governed subject) {
        if (policies != null) {
            policies.govern(subject);
        }
    }

    void onStreamChanged(Stream stream) {
        if (!stream.isDeleted()) {
            govern(stream);
        }
    }

    Ruling share(Ruling ruling) {
        return policies == null ? Ruling.NONE : policies.share(ruling);
    }

    void delete() {
        if (policies != null) {
            policies.delete();
        }
    }
}
