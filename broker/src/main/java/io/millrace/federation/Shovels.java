package io.millrace.federation;

import static java.util.Objects.requireNonNull;

import io.millrace.admin.Json;
import io.millrace.engine.command.Claim;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.policy.ChangeParameter;
import io.millrace.engine.view.Duty;
import io.millrace.engine.view.Parameter;
import io.millrace.node.Caller;
import io.millrace.node.LinkLostException;
import io.millrace.node.Visit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This node's share of the links. It claims each that nobody runs, and the engine gives it to the first who asks. Claims end with
 * their client, and so with its node.
 */
final class Shovels {
    private record Running(Parameter parameter, Shovel shovel) {}

    private final Surroundings surroundings;
    private final String administrator;
    private final Map<String, Running> running = new HashMap<>();
    private final Map<String, CompletableFuture<?>> stopping = new HashMap<>();
    private @Nullable Caller claimant;

    Shovels(Surroundings surroundings, String administrator) {
        this.surroundings = surroundings;
        this.administrator = administrator;
    }

    /** Starts and stops links to match, and completes once the engine has heard what follows from that. */
    CompletableFuture<?> follow(Survey survey) {
        if (surroundings.node().whyNotReady() != null) {
            throw new LinkLostException();
        }
        Map<String, Parameter> wanted = new HashMap<>();
        survey.links().forEach(link -> wanted.put(Survey.dutyName(link), link));
        stopping.values().removeIf(CompletableFuture::isDone);
        for (String duty : List.copyOf(running.keySet())) {
            Parameter link = wanted.get(duty);
            if (!isMine(survey.duties().get(duty))
                    || !requireNonNull(running.get(duty)).parameter().equals(link)) {
                stop(duty, link);
            }
        }
        List<CompletableFuture<?>> calls = new ArrayList<>();
        survey.duties().forEach((name, duty) -> {
            if (isMine(duty) && !wanted.containsKey(name) && !stopping.containsKey(name)) {
                calls.add(claim(Claim.Action.RELEASE, name, ""));
            }
        });
        wanted.forEach((name, link) -> {
            Duty duty = survey.duties().get(name);
            if (duty == null) {
                calls.add(claim(Claim.Action.TAKE, name, "").thenRun(surroundings.onChange()));
            } else if (isMine(duty) && claimant != null && !stopping.containsKey(name)) {
                calls.add(attend(name, link, duty));
            }
        });
        return CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new));
    }

    /** Stops all links, and then leaves them to whoever claims them. */
    CompletableFuture<?> giveUp() {
        running.forEach((duty, link) -> stopping.put(duty, link.shovel().stop()));
        running.clear();
        Caller leaving = claimant;
        claimant = null;
        return CompletableFuture.allOf(stopping.values().toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> {
                    if (leaving != null) {
                        leaving.close();
                    }
                });
    }

    CompletableFuture<?> close() {
        return giveUp().thenRun(surroundings.dialler()::close);
    }

    private CompletableFuture<?> attend(String name, Parameter link, Duty duty) {
        Running current = running.get(name);
        if (current == null) {
            current = new Running(link, new Shovel(planOf(link), surroundings));
            running.put(name, current);
            current.shovel().start();
        }
        if (current.shovel().isDone()) {
            return Visit.make(
                    surroundings.node(),
                    new Connect(link.virtualHost(), "link"),
                    surroundings.loop(),
                    caller -> caller.call(new ChangeParameter(Survey.COMPONENT, link.name(), null)));
        }
        String report = Json.write(current.shovel().report());
        return report.equals(duty.report())
                ? CompletableFuture.completedFuture(true)
                : claim(Claim.Action.REPORT, name, report);
    }

    /** @param successor the link of that name as it is set up now, if there is one */
    private void stop(String duty, @Nullable Parameter successor) {
        Shovel shovel = requireNonNull(running.remove(duty)).shovel();
        boolean leavesItsQueue = successor == null
                || !planOf(successor).ownQueue().equals(shovel.plan().ownQueue());
        // A link that is set up again meanwhile has to wait, or it would lose the binding that it has just made.
        CompletableFuture<?> stopped =
                leavesItsQueue ? shovel.stop().thenCompose(over -> shovel.dismantle()) : shovel.stop();
        stopping.put(duty, stopped);
        var unused = stopped.thenRun(surroundings.onChange());
    }

    private Plan planOf(Parameter link) {
        return new Plan(
                surroundings.node().identity(),
                link.virtualHost(),
                link.name(),
                link.user().isEmpty() ? administrator : link.user(),
                Definition.of(link));
    }

    private boolean isMine(@Nullable Duty duty) {
        return duty != null && duty.node() == surroundings.node().id();
    }

    private CompletableFuture<?> claim(Claim.Action action, String duty, String report) {
        if (claimant == null) {
            claimant = new Caller(
                    surroundings.node(),
                    new Connect(Connect.NO_HOST, "links"),
                    surroundings.loop(),
                    () -> surroundings.loop().execute(this::work));
        }
        return claimant.call(new Claim(action, duty, report));
    }

    private void work() {
        Caller caller = claimant;
        if (caller != null) {
            boolean isLost = caller.link().lostBecause() != null;
            caller.takeAnswers();
            if (isLost) {
                var unused = giveUp();
            } else {
                caller.link().flush();
            }
        }
    }
}
