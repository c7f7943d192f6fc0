package io.millrace.sim;

import static io.millrace.sim.Messages.fields;

import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.group.SyncGroup;
import io.millrace.engine.command.queue.Annotate;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.CancelRedrive;
import io.millrace.engine.command.queue.ClearQueue;
import io.millrace.engine.command.queue.DefineQueue;
import io.millrace.engine.command.queue.Enqueue;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.command.queue.Repair;
import io.millrace.engine.command.queue.RewindQueue;
import io.millrace.engine.command.queue.StartRedrive;
import io.millrace.engine.command.share.ForgetStreams;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.transaction.EndTransaction;
import io.millrace.engine.command.transaction.Enlist;
import io.millrace.engine.command.transaction.InitProducer;
import io.millrace.engine.command.transaction.ProducerId;
import io.millrace.message.Body;
import io.millrace.message.Delay;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Format;
import io.millrace.message.Message;
import io.millrace.message.Neutral;
import io.millrace.message.Value;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Requests that are sound but for one field, after sound ones that give them something to meet. Chance alone is refused too soon. */
final class NonsenseDialogues {
    private static final ClientInfo CLIENT = new ClientInfo("sim", "here");

    private final Dice dice;
    private final NonsenseRequests requests;

    NonsenseDialogues(Dice dice, NonsenseRequests requests) {
        this.dice = dice;
        this.requests = requests;
    }

    void act(Client.Session session) {
        PartitionRef partition = new PartitionRef(StreamRef.named(name()), 0);
        session.line().call(new CreateStream(partition.stream().name(), 2, new TreeMap<>(), false));
        switch (dice.below(5)) {
            case 0 -> transact(session.line(), partition);
            case 1 -> joinClassic(session.line(), partition);
            case 2 -> subscribe(session.line(), partition);
            case 3 -> repair(session.line());
            default -> operateQueue(session, partition);
        }
    }

    private void transact(Line line, PartitionRef partition) {
        String name = name();
        ask(line, new InitProducer(name, 2_000, ProducerId.NONE), ProducerId.class, producer -> {
            CommitOffsets.Transaction within = new CommitOffsets.Transaction(name, producer, true);
            garble(
                    line,
                    new Enlist(name, producer, List.of(partition)),
                    new GrowStream(partition.stream(), 3, false),
                    new CommitOffsets(name(), MemberRef.NOBODY, -1, -1, progress(partition), within),
                    new EndTransaction(name, producer, dice.flip(), dice.flip()),
                    new InitProducer(name, 50, producer));
        });
    }

    private void joinClassic(Line line, PartitionRef partition) {
        String group = name();
        Offer offer = new Offer(2_000, 50, "consumer", List.of(new Offer.Protocol("range", new byte[0])), List.of());
        ask(
                line,
                new JoinGroup(group, new MemberRef("", ""), name(), CLIENT, offer, false, false),
                JoinGroup.Result.class,
                joined -> {
                    MemberRef member = new MemberRef(joined.memberId(), "");
                    garble(
                            line,
                            new SyncGroup(
                                    group,
                                    member,
                                    joined.generation(),
                                    "",
                                    "",
                                    List.of(new SyncGroup.Part(member.id(), new byte[1]))),
                            new CommitOffsets(group, member, joined.generation(), -1, progress(partition), null),
                            new JoinGroup(group, member, name(), CLIENT, offer, false, false),
                            new LeaveGroup(group, List.of(member), false));
                });
    }

    private void subscribe(Line line, PartitionRef partition) {
        String group = name();
        MemberRef member = new MemberRef(name(), "");
        GroupType type = dice.pick(GroupType.CONSUMER, GroupType.SHARE);
        List<String> streams = List.of(partition.stream().name());
        Reconcile claim = new Reconcile(group, type, member, 0, List.of(), true);
        line.call(new Subscribe(claim, CLIENT, new Subscription.Change(streams, null, null, null, 50)));
        garble(
                line,
                claim,
                new CommitOffsets(group, member, 1, -1, progress(partition), null),
                new LeaveGroup(group, List.of(member), false),
                new ForgetStreams(group, streams));
    }

    private void operateQueue(Client.Session session, PartitionRef partition) {
        String queue = dice.pick("q1", "q2");
        Fields arguments = fields(
                "x-source-stream",
                partition.stream().name(),
                "x-stream-offset",
                "first",
                "x-ordered-groups",
                dice.flip());
        session.line().call(new ClearQueue(QueueRef.named(queue), true));
        session.line()
                .call(new DefineQueue(queue, arguments, new QueueChange(Fields.EMPTY, new TreeMap<>(), List.of())));
        garble(
                session.line(),
                new RewindQueue(queue, Value.of("last")),
                new StartRedrive(queue, "q0", new TreeMap<>(), 1, 1_000, 0),
                new CancelRedrive(queue, CancelRedrive.CURRENT));
    }

    /** Messages that stand in line, are delayed, back off or are lent, and then meet every kind of repair. */
    private void repair(Line line) {
        QueueRef queue = QueueRef.named("q3");
        Fields arguments = fields(
                "x-ordered-groups",
                true,
                "x-retry-delay",
                50,
                "x-delivery-limit",
                1,
                "x-dead-letter-exchange",
                "",
                "x-dead-letter-routing-key",
                dice.pick("q0", "q3"));
        line.call(new ClearQueue(queue, true));
        line.call(new DefineQueue(queue.name(), arguments, new QueueChange(Fields.EMPTY, new TreeMap<>(), List.of())));
        line.call(new Enqueue(Stream.generate(() -> new Enqueue.Item(queue.name(), grouped()))
                .limit(8)
                .toList()));
        for (int round = 0; round < 3; round++) {
            List<Ref> refs =
                    Stream.generate(() -> new Ref(0, dice.below(9))).limit(3).toList();
            garble(
                    line,
                    new Annotate(queue.name(), new Ref(0, dice.below(8)), "it failed"),
                    new Borrow(queue, 2, 1 << 20, dice.pick(0, 50), 0, ""),
                    new Repair(queue.name(), Repair.ANY_QUEUE, dice.pick(Repair.Action.values()), name(), refs, false));
        }
    }

    private Message grouped() {
        Neutral properties = Neutral.EMPTY.withHeaders(fields("x-group-id", dice.pick("a", "b")));
        Envelope envelope = Envelope.bare(Format.NEUTRAL, properties.encode());
        return new Message(
                envelope.withDelay(dice.oneIn(3) ? Delay.after(50) : Delay.NONE), new Body.InMemory(dice.bytes(3)));
    }

    private void garble(Line line, Request<?>... sound) {
        Stream.of(sound)
                .filter(request -> !dice.oneIn(4))
                .forEach(request -> line.call(dice.oneIn(3) ? request : requests.spoil(request)));
    }

    private static <R> void ask(Line line, Request<?> request, Class<R> success, Consumer<R> then) {
        line.call(
                request,
                reply -> Optional.of(reply)
                        .filter(success::isInstance)
                        .map(success::cast)
                        .ifPresent(then));
    }

    private static List<CommitOffsets.Item> progress(PartitionRef partition) {
        return List.of(new CommitOffsets.Item(partition, new Offset(1, 0, "")));
    }

    private String name() {
        return dice.among(NonsenseRequests.NAMES);
    }
}
