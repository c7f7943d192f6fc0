package io.millrace.sim;

import io.millrace.codec.Decoder;
import io.millrace.engine.Engine;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Submission;
import io.millrace.journal.JournalTap;
import io.millrace.store.Store;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What durably happened: the batches that reached the disk, and their effects in an engine that never checkpoints or
 * restarts. The checks judge this history, and clients may hear nothing else. So no check has to guess what a crash
 * left behind.
 */
final class History {
    private final JournalTap tap;
    private final Supplier<List<Check>> newChecks;
    private final List<Batch> batches = new ArrayList<>();
    private final List<List<Heard>> effects = new ArrayList<>();
    private Audience audience;
    private List<Check> checks;
    private Engine engine;
    private Step step;

    History(FakeDisk disk, Supplier<List<Check>> newChecks) {
        this.tap = new JournalTap(disk);
        this.newChecks = newChecks;
        reset();
    }

    /** Takes in the batches that have become durable. */
    void catchUp() {
        for (ByteBuffer bytes = tap.next(); bytes != null; bytes = tap.next()) {
            apply(Batch.read(new Decoder(bytes)));
        }
    }

    /** For the one loss that a lone node may take for a torn write. */
    void forgetLastBatch() {
        List<Batch> kept = List.copyOf(batches.subList(0, batches.size() - 1));
        tap.rewind();
        reset();
        kept.forEach(this::apply);
    }

    int lastIndex() {
        return batches.size();
    }

    JournalTap.Place lastPlace() {
        return tap.last();
    }

    Batch batch(long index) {
        return batches.get((int) index - 1);
    }

    List<Heard> effects(long index) {
        return effects.get((int) index - 1);
    }

    Audience audience() {
        return audience;
    }

    void finish() {
        checks.forEach(Check::finish);
    }

    private void reset() {
        batches.clear();
        effects.clear();
        audience = new Audience();
        checks = new ArrayList<>(newChecks.get());
        checks.add(audience);
        Store store = new Store(new FakeDisk(new Dice(0)), new FakeTableFile(), new Store.Sizes(0, 1));
        engine = new Engine(store, (client, effect) -> step.effects().add(Heard.of(client, effect)), Set.of());
    }

    private void apply(Batch batch) {
        batches.add(batch);
        effects.add(new ArrayList<>());
        List<Step> steps = new ArrayList<>();
        step = new Step(batch.timeMillis(), Parcel.NO_CLIENT, Parcel.NO_SESSION, null, new ArrayList<>());
        if (!batch.endsAnIncarnation()) {
            steps.add(step);
        }
        List<Submission> watched = batch.submissions().stream()
                .map(submission -> new Submission(
                        submission.node(),
                        submission.incarnation(),
                        submission.sequence(),
                        submission.parcels().stream()
                                .map(parcel -> watch(parcel, steps))
                                .toList()))
                .toList();
        engine.apply(lastIndex(), new Batch(batch.timeMillis(), batch.digestIndex(), batch.digest(), watched));
        for (Step done : steps) {
            effects(lastIndex()).addAll(done.effects());
            checks.forEach(check -> check.observe(done));
        }
    }

    /** Starts a new step whenever the engine takes a command, which tells whose effects are whose. */
    private Parcel watch(Parcel parcel, List<Step> steps) {
        return new Parcel(parcel.client(), parcel.session(), new AbstractList<>() {
            @Override
            public Command get(int index) {
                Command command = parcel.commands().get(index);
                step = new Step(step.timeMillis(), parcel.client(), parcel.session(), command, new ArrayList<>());
                steps.add(step);
                return command;
            }

            @Override
            public int size() {
                return parcel.commands().size();
            }
        });
    }
}
