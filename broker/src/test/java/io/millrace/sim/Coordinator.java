package io.millrace.sim;

import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.ExpireMembers;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.SetTargets;
import io.millrace.engine.view.AssignedView;
import io.millrace.engine.view.GroupView;
import io.millrace.engine.view.MemberView;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What the front end of a group's node does, with chance in place of its clock and its assignors. */
final class Coordinator {
    private static final int PARTITIONS = 4;

    private final Dice dice;

    Coordinator(Dice dice) {
        this.dice = dice;
    }

    /** Nothing keeps time for sessions here, so members would stay for ever. */
    static void dismissAll(Line line) {
        CompletableFuture<List<LeaveGroup>> requests = line.caller()
                .queryCurrent(host -> host.groups().occupied().stream()
                        .map(group -> new LeaveGroup(
                                group.name(),
                                group.membership().sessions().stream()
                                        .map(MemberView::ref)
                                        .toList(),
                                false))
                        .toList());
        line.await("the members", requests, () -> false, all -> all.forEach(line::call));
    }

    void assign(Line line) {
        Dice own = dice.fork();
        lookAndCall(line, GroupType.CONSUMER.label(), group -> {
            if (!(group.membership() instanceof AssignedView view)
                    || view.sessions().isEmpty()) {
                return null;
            }
            List<SetTargets.Target> targets = view.sessions().stream()
                    .map(member -> new SetTargets.Target(member.id(), new ArrayList<>()))
                    .toList();
            IntStream.range(0, PARTITIONS)
                    .forEach(index -> own.among(targets).partitions().add(new PartitionId(1, index)));
            return new SetTargets(group.name(), view.id(), view.epoch(), own.below(2), "chance", targets);
        });
    }

    void expire(Line line) {
        Dice own = dice.fork();
        lookAndCall(
                line,
                dice.among(ModelGroups.NAMES),
                group -> new ExpireMembers(
                        group.name(),
                        group.membership().sessions().stream()
                                .filter(member -> own.flip())
                                .map(member ->
                                        new ExpireMembers.Silent(member.ref().id(), member.turn()))
                                .toList()));
    }

    /** @param decide returns null if there is nothing to do */
    private static void lookAndCall(Line line, String name, Function<GroupView, Request<?>> decide) {
        CompletableFuture<Optional<Request<?>>> decided = line.caller()
                .query(host -> Optional.ofNullable(host.groups().find(name)).map(decide));
        line.await(name, decided, () -> false, request -> request.ifPresent(line::call));
    }
}
