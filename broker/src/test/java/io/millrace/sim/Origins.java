package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Disconnect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Retire;
import io.millrace.engine.command.Submission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A node's submissions are applied once and in turn, and so each client's commands are, until the client ends. */
final class Origins implements Check {
    private static final long ENDED = Long.MIN_VALUE;

    private record Turn(long incarnation, long sequence) {}

    private record Sender(int node, String user) {}

    private final Map<String, List<Command.Kind>> sentByUser;
    private final Map<String, Integer> appliedByUser = new HashMap<>();
    private final Map<Integer, Turn> nextByNode = new HashMap<>();
    private final Map<Long, Sender> clients = new HashMap<>();
    private int ignored;
    private int retiredWithClients;

    Origins(Map<String, List<Command.Kind>> sentByUser) {
        this.sentByUser = sentByUser;
    }

    /** Holds the commands that the engine took from a batch against those whose turn it was. */
    void judge(Batch batch, List<Step> steps) {
        List<Command> due = new ArrayList<>();
        for (Submission submission : batch.submissions()) {
            if (takesItsTurn(submission)) {
                submission.parcels().forEach(parcel -> due.addAll(parcel.commands()));
            } else {
                ignored++;
            }
        }
        List<Command> taken =
                steps.stream().map(Step::command).filter(Objects::nonNull).toList();
        check(taken.equals(due), "a submission was applied out of turn, or not in its turn", taken.size(), due.size());
    }

    @Override
    public void observe(Step step) {
        Command command = step.command();
        if (step.endsClients()) {
            boolean any = clients.values().removeIf(sender -> sender.node() == step.node());
            retiredWithClients += any && command instanceof Retire ? 1 : 0;
        } else if (command instanceof Connect connect) {
            Sender before = clients.put(
                    step.client(), new Sender(step.node(), connect.user().name()));
            check(before == null, "two clients have one number", before, connect);
        } else if (command instanceof Disconnect) {
            clients.remove(step.client());
        } else if (step.session() != Parcel.NO_SESSION) {
            Sender sender = clients.get(step.client());
            check(sender != null, "a command outlived its client", step);
            List<Command.Kind> sent = sentByUser.get(sender.user());
            int place = appliedByUser.merge(sender.user(), 1, Integer::sum) - 1;
            check(place < sent.size() && sent.get(place) == command.kind(), "a command was doubled or skipped", step);
        }
    }

    void requireAllAppliedOf(String user) {
        int sent = sentByUser.getOrDefault(user, List.of()).size();
        check(appliedByUser.getOrDefault(user, 0) == sent, "a command was never applied", user);
    }

    long clientsOf(int node) {
        return clients.values().stream().filter(sender -> sender.node() == node).count();
    }

    int clients() {
        return clients.size();
    }

    /** How many submissions were committed again, or too late. */
    int ignored() {
        return ignored;
    }

    int retiredWithClients() {
        return retiredWithClients;
    }

    private boolean takesItsTurn(Submission submission) {
        Turn next = nextByNode.getOrDefault(submission.node(), new Turn(0, ENDED));
        long sequence = submission.sequence();
        boolean registers = sequence == 0 && submission.incarnation() > next.incarnation();
        boolean goesOn = submission.incarnation() == next.incarnation()
                && (sequence == next.sequence() || sequence == Submission.LAST);
        if (registers || goesOn) {
            nextByNode.put(
                    submission.node(),
                    new Turn(submission.incarnation(), sequence == Submission.LAST ? ENDED : sequence + 1));
        }
        return registers || goesOn;
    }
}
