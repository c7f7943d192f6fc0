package io.millrace.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.Engine;
import io.millrace.engine.command.Announce;
import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Disconnect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.Submission;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.ConfigureGroup;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.share.Acknowledge;
import io.millrace.engine.command.share.Acquire;
import io.millrace.engine.command.share.Range;
import io.millrace.engine.command.share.SetStarts;
import io.millrace.engine.command.share.SharePolicy;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.command.stream.Truncate;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.SharesView;
import io.millrace.store.Checkpoint;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds a share group's ledger against one that keeps each record by itself, under sound and senseless requests. */
class ShareModelTest {
    private static final String GROUP = "workers";
    private static final PartitionRef PARTITION = new PartitionRef(StreamRef.named("jobs"), 0);
    private static final int MEMBERS = 3;
    private static final int NOBODY = 0;
    private static final int LOCK_MILLIS = 30_000;
    private static final int MAX_DELIVERIES = 3;
    private static final int MAX_LOCKS = 100;

    @Test
    void eachRecordIsWithOneMemberAtATimeUntilItIsSettled() {
        Seeds.run(6, seed -> new Story(new Dice(seed)).run());
    }

    private static final class Unsettled {
        int deliveries;
        int holder = NOBODY;
        long dueMillis;
    }

    /** A member's number is also that of its client. */
    private static final class Story {
        private final Dice dice;
        private final RecordBatches records;
        private final FakeDisk disk;
        private final FakeTableFile table = new FakeTableFile();
        private final TreeMap<Long, Unsettled> model = new TreeMap<>();
        private final List<Acquire.Item> batches = new ArrayList<>();
        private Store store;
        private Engine engine;
        private PartitionId partition;
        private Reply lastReply;
        private long sequence;
        private long nowMillis;
        private long end;

        Story(Dice dice) {
            this.dice = dice;
            this.records = new RecordBatches(dice);
            this.disk = new FakeDisk(dice.fork());
        }

        void run() {
            begin();
            Choices<Runnable> steps = new Choices<Runnable>(dice)
                    .always(8, this::append)
                    .always(8, this::acquire)
                    .always(12, this::acknowledge)
                    .often(2, this::acquireAtRandom)
                    .often(2, this::passTime)
                    .often(1, this::depart)
                    .often(1, this::truncate)
                    .often(1, this::restart);
            for (int step = 0; step < 400; step++) {
                steps.draw().run();
                SharesView.Share share = engine.view("/").shares().find(GROUP, partition);
                assertThat(share.start()).isEqualTo(model.isEmpty() ? end : model.firstKey());
                assertThat(share.lag()).isEqualTo(model.size());
                assertThat(inFlight()).isLessThanOrEqualTo(MAX_LOCKS);
            }
        }

        private void begin() {
            open();
            submit(
                    Parcel.NO_CLIENT,
                    new Register(Engine.FEATURE_LEVEL),
                    new Configure(List.of("/"), 0, 1_000, StreamRules.STANDARD),
                    new Announce(new TreeMap<>(Map.of("PLAINTEXT", "localhost:1"))));
            for (int member = 1; member <= MEMBERS; member++) {
                submit(member, new Connect("/", "guest"));
                join(member);
            }
            partition = new PartitionId(
                    call(1, new CreateStream("jobs", 1, new TreeMap<>(), false)).id(), 0);
            Map<String, String> limits =
                    Map.of(SharePolicy.DELIVERY_LIMIT, "" + MAX_DELIVERIES, SharePolicy.LOCK_LIMIT, "" + MAX_LOCKS);
            call(1, new ConfigureGroup(GROUP, false, List.of(), new TreeMap<>(limits), false));
            call(1, new SetStarts(GROUP, false, List.of(new SetStarts.Start(PARTITION, 0))));
        }

        private void append() {
            for (int left = dice.between(1, 5); left > 0; left--) {
                Append append = records.create(PARTITION, null, nowMillis);
                long from = call(1, append).offset();
                end = from + append.count();
                batches.add(new Acquire.Item(new Range(from, end), 100));
                LongStream.range(from, end).forEach(offset -> model.put(offset, new Unsettled()));
            }
        }

        private void acquire() {
            Long first = model.entrySet().stream()
                    .filter(entry -> entry.getValue().holder == NOBODY)
                    .filter(entry -> entry.getValue().deliveries > 0 || inFlight() < MAX_LOCKS)
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(null);
            int maxRecords = dice.pick(1, 5, 60);
            boolean wholeBatches = dice.flip();

            List<Long> got = acquire(maxRecords, dice.pick(1L, 300L, Long.MAX_VALUE), wholeBatches, batches);

            assertThat(got.isEmpty() ? null : got.get(0)).isEqualTo(first);
            assertThat(got).isSorted();
            if (!wholeBatches) {
                assertThat(got).hasSizeLessThanOrEqualTo(maxRecords);
            }
        }

        private void acquireAtRandom() {
            List<Acquire.Item> menu = Stream.generate(
                            () -> new Acquire.Item(anyRange(), dice.pick(1, -1, Integer.MAX_VALUE, Integer.MIN_VALUE)))
                    .limit(3)
                    .toList();
            acquire(dice.pick(-1, 0, 3, Integer.MAX_VALUE), anyOffset(), dice.flip(), menu);
        }

        private List<Long> acquire(int maxRecords, long maxBytes, boolean wholeBatches, List<Acquire.Item> menu) {
            int member = dice.between(1, MEMBERS);
            List<Acquire.Menu> menus = List.of(new Acquire.Menu(partition, menu));
            List<Long> got = new ArrayList<>();
            for (Acquire.Grant grant : call(
                            member, new Acquire(GROUP, id(member), maxRecords, maxBytes, wholeBatches, menus))
                    .grants()) {
                for (long offset = grant.offsets().from();
                        offset < grant.offsets().to();
                        offset++) {
                    Unsettled record = model.get(offset);
                    assertThat(record.holder).isEqualTo(NOBODY);
                    assertThat(grant.deliveries()).isEqualTo(++record.deliveries);
                    record.holder = member;
                    record.dueMillis = nowMillis + LOCK_MILLIS;
                    got.add(offset);
                }
            }
            return got;
        }

        private void acknowledge() {
            int member = dice.between(1, MEMBERS);
            List<Long> held = heldBy(holder -> holder == member);
            long from = held.isEmpty() ? 0 : dice.among(held);
            Range range = held.isEmpty() || dice.oneIn(6) ? anyRange() : new Range(from, from + dice.between(1, 6));
            Acknowledge.Action action = dice.pick(Acknowledge.Action.values());
            // What lies before the group's start is settled, and may be acknowledged again.
            long checked = Math.max(range.from(), model.isEmpty() ? end : model.firstKey());
            boolean isSound = range.from() >= 0
                    && range.from() < range.to()
                    && LongStream.range(checked, range.to()).allMatch(held::contains);

            Acknowledge.Part part = new Acknowledge.Part(partition, List.of(new Acknowledge.Item(range, action)));
            var outcomes = call(member, new Acknowledge(GROUP, id(member), List.of(part), false));

            assertThat(outcomes.refusedByPosition().isEmpty()).as("%s", part).isEqualTo(isSound);
            for (long offset = checked; isSound && offset < range.to(); offset++) {
                switch (action) {
                    case ACCEPT, REJECT -> model.remove(offset);
                    case RELEASE -> release(offset);
                    case RENEW -> model.get(offset).dueMillis = nowMillis + LOCK_MILLIS;
                }
            }
        }

        private void passTime() {
            nowMillis += dice.pick(1, LOCK_MILLIS / 3, LOCK_MILLIS - 1);
            submit(1);
            heldBy(holder -> holder != NOBODY).stream()
                    .filter(offset -> model.get(offset).dueMillis <= nowMillis)
                    .forEach(this::release);
        }

        private void depart() {
            int member = dice.between(1, MEMBERS);
            if (dice.flip()) {
                submit(member, new Disconnect(), new Connect("/", "guest"));
            } else {
                call(member, new LeaveGroup(GROUP, List.of(new MemberRef(id(member), "")), false));
                join(member);
            }
            heldBy(holder -> holder == member).forEach(this::release);
        }

        private void truncate() {
            long wanted = model.isEmpty() ? end : Math.min(end, model.firstKey() + dice.below(20));
            model.headMap(call(1, new Truncate(PARTITION, wanted)).start()).clear();
        }

        private void restart() {
            Checkpoint checkpoint = store.beginCheckpoint(engine.appliedIndex(), 0);
            checkpoint.capture(Integer.MAX_VALUE);
            checkpoint.write();
            open();
        }

        private void release(long offset) {
            Unsettled record = model.get(offset);
            record.holder = NOBODY;
            if (record.deliveries == MAX_DELIVERIES) {
                model.remove(offset);
            }
        }

        private List<Long> heldBy(IntPredicate who) {
            return model.keySet().stream()
                    .filter(offset -> who.test(model.get(offset).holder))
                    .toList();
        }

        private long inFlight() {
            return model.values().stream()
                    .filter(record -> record.deliveries > 0)
                    .count();
        }

        private Range anyRange() {
            return new Range(anyOffset(), anyOffset());
        }

        private long anyOffset() {
            return dice.flip() ? dice.below((int) end + 2) : dice.pick(0L, -1L, Long.MIN_VALUE, Long.MAX_VALUE);
        }

        private void join(int member) {
            Reconcile claim = new Reconcile(GROUP, GroupType.SHARE, new MemberRef(id(member), ""), 0, List.of(), true);
            Subscription.Change change = new Subscription.Change(List.of("jobs"), null, null, null, -1);
            assertThat((Reply) call(member, new Subscribe(claim, new ClientInfo("", ""), change)))
                    .isEqualTo(Reply.DONE);
        }

        private static String id(int member) {
            return "member-" + member;
        }

        private void open() {
            store = new Store(disk, table, new Store.Sizes(0, 1));
            engine = new Engine(
                    store,
                    (client, effect) -> lastReply = effect instanceof Effect.Answer answer ? answer.reply() : null,
                    Set.of());
        }

        @SuppressWarnings("unchecked")
        private <R extends Reply> R call(int client, Request<R> request) {
            submit(client, new Call(0, request));
            return (R) lastReply;
        }

        private void submit(long client, Command... commands) {
            Parcel parcel = new Parcel(client, Parcel.NO_SESSION, List.of(commands));
            Submission submission = new Submission(1, 1, sequence++, List.of(parcel));
            engine.apply(
                    engine.appliedIndex() + 1,
                    new Batch(nowMillis, engine.appliedIndex(), engine.digest(), List.of(submission)));
        }
    }
}
