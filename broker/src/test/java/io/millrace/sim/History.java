package io.millrace.sim;

import static io.millrace.sim.Promise.check;

import io.millrace.codec.Decoder;
import io.millrace.engine.Engine;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Submission;
import io.millrace.journal.Journal;
import io.millrace.store.Store;
import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What durably happened: the batches that were committed, and their effects in an engine that never checkpoints or
 * restarts. The checks judge this history, and clients may hear nothing else. So no check has to guess what a crash
 * left behind.
 */
final class History {
    /** @param batch null where consensus has used the index for itself */
    private record Page(ByteBuffer bytes, Batch batch, List<Heard> effects, List<Outline> outlines) {}

    private final List<Page> pages = new ArrayList<>();
    private final Map<String, List<Command.Kind>> sentByUser = new HashMap<>();
    private final Sightings sightings;
    private Audience audience;
    private Origins origins;
    private StreamModel streams;
    private ModelLoans loans;
    private List<Check> checks;
    private Engine engine;
    private Step step;

    History(Sightings sightings) {
        this.sightings = sightings;
        reset();
    }

    /** Takes in the next entry, as {@link Journal#read} gives it. */
    void add(ByteBuffer bytes) {
        Batch batch = bytes.hasRemaining() ? Batch.read(new Decoder(bytes.duplicate())) : null;
        pages.add(new Page(bytes, batch, new ArrayList<>(), new ArrayList<>()));
        if (batch == null) {
            engine.pass(lastIndex());
        } else {
            apply(batch);
        }
        outlines(lastIndex()).addAll(outline(engine));
        checks.forEach(check -> check.inspect(engine::view));
    }

    /** For the one loss that a lone node may take for a torn write. */
    void forgetLastBatch() {
        List<Page> kept = List.copyOf(pages.subList(0, pages.size() - 1));
        reset();
        kept.forEach(page -> add(page.bytes()));
    }

    void noteSent(String user, Command command) {
        sentByUser.computeIfAbsent(user, absent -> new ArrayList<>()).add(command.kind());
    }

    int lastIndex() {
        return pages.size();
    }

    long timeMillis() {
        return engine.timeMillis();
    }

    boolean hasTimers() {
        return engine.nextDueMillis() != Long.MAX_VALUE;
    }

    boolean hasGroupMembers() {
        return Stream.of(StreamModel.HOST, Nonsense.HOST)
                .map(engine::view)
                .anyMatch(host -> host != null && !host.groups().occupied().isEmpty());
    }

    ByteBuffer bytes(long index) {
        return page(index).bytes().duplicate();
    }

    /** Null where consensus has used the index for itself. */
    Batch batch(long index) {
        return page(index).batch();
    }

    /** The index of the last batch up to an index, or 0. */
    long lastBatchUpTo(long index) {
        long found = index;
        while (found > 0 && batch(found) == null) {
            found--;
        }
        return found;
    }

    List<Heard> effects(long index) {
        return page(index).effects();
    }

    List<Outline> outlines(long index) {
        return page(index).outlines();
    }

    static List<Outline> outline(Engine engine) {
        return List.of(Outline.of(engine.view(StreamModel.HOST)), Outline.of(engine.view(Nonsense.HOST)));
    }

    void applyTo(Engine other, long index) {
        if (batch(index) == null) {
            other.pass(index);
        } else {
            other.apply(index, batch(index));
        }
    }

    Audience audience() {
        return audience;
    }

    StreamModel streams() {
        return streams;
    }

    ModelLoans loans() {
        return loans;
    }

    Origins origins() {
        return origins;
    }

    /** All that the user's client has sent was applied, and it has heard all the effects. */
    void requireAllServed(String user) {
        origins.requireAllAppliedOf(user);
        audience.requireAllHeardBy(user);
    }

    void requireSealed() {
        check(batch(lastBatchUpTo(lastIndex())).submissions().isEmpty(), "the last commands stay unsealed");
    }

    /** The faults are over, and every queue has been drained. */
    void finish(Dice dice) {
        checks.forEach(Check::finish);
        for (int twins = dice.pick(1, 1, 1, 2); twins > 0; twins--) {
            new Twin(dice.fork(), this).replay();
        }
    }

    private Page page(long index) {
        return pages.get((int) index - 1);
    }

    private void reset() {
        pages.clear();
        audience = new Audience();
        origins = new Origins(sentByUser);
        streams = new StreamModel();
        loans = new ModelLoans(sightings);
        checks = List.of(
                origins,
                new Integrity(),
                new Model(sightings),
                streams,
                new ModelFeeds(streams, sightings),
                new Whereabouts(sightings),
                loans,
                new Nonsense.Reach(sightings),
                new Flood.Tally(),
                audience);
        Store store = new Store(new FakeDisk(new Dice(0)), new FakeTableFile(), new Store.Sizes(0, 1));
        engine = new Engine(store, (client, effect) -> step.effects().add(Heard.of(client, effect)), Set.of());
    }

    private void apply(Batch batch) {
        List<Step> steps = new ArrayList<>();
        // A new leader may stamp a batch before it has seen the last one's.
        long timeMillis = Math.max(batch.timeMillis(), timeMillis());
        step = new Step(timeMillis, 0, Parcel.NO_CLIENT, Parcel.NO_SESSION, null, new ArrayList<>());
        if (!batch.endsAnIncarnation()) {
            steps.add(step);
        }
        List<Submission> watched = batch.submissions().stream()
                .map(submission -> watch(submission, steps))
                .toList();
        engine.apply(lastIndex(), new Batch(batch.timeMillis(), batch.digestIndex(), batch.digest(), watched));
        origins.judge(batch, steps);
        for (Step done : steps) {
            effects(lastIndex()).addAll(done.effects());
            checks.forEach(check -> check.observe(done));
        }
    }

    private Submission watch(Submission submission, List<Step> steps) {
        List<Parcel> parcels = submission.parcels().stream()
                .map(parcel -> watch(submission.node(), parcel, steps))
                .toList();
        return new Submission(submission.node(), submission.incarnation(), submission.sequence(), parcels);
    }

    /** Starts a new step whenever the engine takes a command, which tells whose effects are whose. */
    private Parcel watch(int node, Parcel parcel, List<Step> steps) {
        return new Parcel(parcel.client(), parcel.session(), new AbstractList<>() {
            @Override
            public Command get(int index) {
                Command command = parcel.commands().get(index);
                step = new Step(step.timeMillis(), node, parcel.client(), parcel.session(), command, new ArrayList<>());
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
