package io.millrace.sim;

import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.HostView;
import io.millrace.engine.view.TransactorView;
import java.util.ArrayList;
import java.util.List;

/** What queries see of one virtual host. Retention, time-outs and expiry have no effects, so this is what shows them. */
record Outline(List<Bounds> partitions, List<List<Object>> transactors, List<List<Object>> groups) {
    /** @param host null if there is none */
    static Outline of(HostView host) {
        return host == null
                ? new Outline(List.of(), List.of(), List.of())
                : new Outline(
                        Bounds.ofAll(host),
                        host.transactors().stream().map(Outline::describe).toList(),
                        host.groups().all().stream().map(Outline::describe).toList());
    }

    private static List<Object> describe(TransactorView transactor) {
        return List.of(
                transactor.name(),
                transactor.producer(),
                transactor.state(),
                transactor.partitions().size());
    }

    private static List<Object> describe(GroupView group) {
        List<Object> facts =
                new ArrayList<>(List.of(group.name(), group.membership().state()));
        group.membership()
                .sessions()
                .forEach(member -> facts.add(List.of(member.ref(), member.turn(), member.isWaiting())));
        group.forEachOffset((partition, offset) -> facts.add(List.of(partition, offset)));
        return facts;
    }
}
