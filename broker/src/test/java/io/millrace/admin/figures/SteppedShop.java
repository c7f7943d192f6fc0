package io.millrace.admin.figures;

import static java.util.Objects.requireNonNull;

import io.millrace.engine.command.Command;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.queue.SteppedEngine;
import io.millrace.engine.view.QueueFigures;
import io.millrace.message.Fields;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Runs a {@link Shop} against the engine, on a clock that jumps from event to event, and keeps its own account of the waits. */
final class SteppedShop {
    static final int SERVICE_MILLIS = 100;

    private record Job(long sentMillis, long serviceMillis) {}

    private record Finish(long millis, long lease, Desk desk) {}

    private static final class Desk {
        final ArrayDeque<Effect.Delivery> buffer = new ArrayDeque<>();
        int busy;
    }

    private final SteppedEngine engine = new SteppedEngine();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Shop shop;
    private final List<Desk> desks = new ArrayList<>();
    private final List<Job> jobs = new ArrayList<>();
    private final PriorityQueue<Finish> finishes =
            new PriorityQueue<>(Comparator.comparingLong(Finish::millis).thenComparingLong(Finish::lease));
    private long begun;
    private long waitedMillis;

    SteppedShop(Shop shop, int consumers) {
        this.shop = shop;
        engine.declare("q");
        engine.submit(new SetPrefetch(shop.prefetch(), SetPrefetch.Scope.NEW_CONSUMERS));
        for (int i = 0; i < consumers; i++) {
            desks.add(new Desk());
            engine.submit(new Consume("q", Integer.toString(i), false, false, Fields.EMPTY));
        }
    }

    SteppedShop run(int messages) {
        double nextMillis = (double) engine.nowMillis();
        for (int i = 0; i < messages; i++) {
            nextMillis += shop.gap(random) * SERVICE_MILLIS;
            workUntil(Math.round(nextMillis));
            send(1);
        }
        return this;
    }

    void send(int messages) {
        for (int i = 0; i < messages; i++) {
            jobs.add(new Job(engine.nowMillis(), Math.round(shop.service(random) * SERVICE_MILLIS)));
            submit(engine.message("q", Integer.toString(jobs.size() - 1)));
        }
    }

    void work(long millis) {
        workUntil(engine.nowMillis() + millis);
    }

    /** Time passes, and no consumer finishes anything. */
    void hang(long millis) {
        engine.skip(millis);
        engine.submit();
    }

    double meanWaitMillis() {
        return (double) waitedMillis / (double) begun;
    }

    QueueFigures figures() {
        return requireNonNull(engine.view().figures().queue("q"));
    }

    private void workUntil(long millis) {
        while (!finishes.isEmpty() && finishes.element().millis() <= millis) {
            Finish finish = finishes.remove();
            engine.skip(finish.millis() - engine.nowMillis());
            finish.desk().busy--;
            begin(finish.desk());
            submit(new Settle(finish.lease(), false, Outcome.ACCEPT, false));
        }
        engine.skip(millis - engine.nowMillis());
    }

    private void submit(Command command) {
        for (Effect effect : engine.submit(command)) {
            if (effect instanceof Effect.Delivery delivery) {
                Desk desk = desks.get(Integer.parseInt(requireNonNull(delivery.consumerTag())));
                desk.buffer.add(delivery);
                begin(desk);
            }
        }
    }

    private void begin(Desk desk) {
        while (desk.busy < shop.workers() && !desk.buffer.isEmpty()) {
            Effect.Delivery delivery = desk.buffer.remove();
            Job job = jobs.get(Integer.parseInt(SteppedEngine.text(delivery)));
            desk.busy++;
            begun++;
            waitedMillis += engine.nowMillis() - job.sentMillis();
            finishes.add(new Finish(engine.nowMillis() + job.serviceMillis(), delivery.lease(), desk));
        }
    }
}
