package io.millrace.sim;

import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.LeaveGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.command.group.PartitionId;
import io.millrace.engine.command.group.Reconcile;
import io.millrace.engine.command.group.Subscribe;
import io.millrace.engine.command.group.Subscription;
import io.millrace.engine.command.group.SyncGroup;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A consumer in a group of either type. Like a {@link StreamWriter}, it asks again elsewhere when it loses patience. */
final class GroupMember {
    private static final ClientInfo CLIENT = new ClientInfo("sim", "here");
    private static final int SHARES_OF_WORK = 6;

    private final Dice dice;
    private final GroupType type;
    private final String name;
    private final String instance;
    private final int rebalanceMillis;
    private int lives;
    private String id = "";
    private int epoch;
    private List<PartitionId> owned = List.of();

    /** What the protocol has it ask next, or null if it is free to choose. */
    private Runnable duty = this::join;

    private Line line;
    private Object awaited;

    GroupMember(Dice dice, GroupType type, String name) {
        this.dice = dice;
        this.type = type;
        this.name = name;
        this.instance = dice.pick("", "", "", "i0", "i1");
        this.rebalanceMillis = dice.pick(100, 3_000);
    }

    void act(Line current, CommitOffsets.Item progress) {
        if (awaited != null && current.equals(line)) {
            return;
        }
        line = current;
        if (duty != null) {
            duty.run();
        } else if (dice.oneIn(12)) {
            ask(new LeaveGroup(type.label(), List.of(ref()), dice.flip()), reply -> startAgain());
        } else if (dice.flip()) {
            ask(new CommitOffsets(type.label(), ref(), epoch, -1, List.of(progress), null), reply -> {});
        } else if (type == GroupType.CLASSIC) {
            join();
        } else {
            reconcile();
        }
    }

    private void join() {
        if (type == GroupType.CLASSIC) {
            List<Offer.Protocol> protocols = List.of(new Offer.Protocol("range", dice.bytes(dice.oneIn(4) ? 1 : 0)));
            Offer offer = new Offer(10_000, rebalanceMillis, "consumer", protocols, List.of("s0"));
            ask(
                    new JoinGroup(type.label(), ref(), nextId(), CLIENT, offer, dice.flip(), dice.flip()),
                    reply -> onJoined((JoinGroup.Result) reply));
        } else {
            id = id.isEmpty() ? nextId() : id;
            Subscription.Change wish = new Subscription.Change(List.of("s0"), null, null, null, rebalanceMillis);
            ask(new Subscribe(claim(), CLIENT, wish), reply -> duty = this::reconcile);
        }
    }

    /** As the leader, it deals out numbered shares of work. */
    private void onJoined(JoinGroup.Result joined) {
        id = joined.memberId();
        epoch = joined.generation();
        List<SyncGroup.Part> parts = new ArrayList<>();
        List<Integer> owners = IntStream.range(0, SHARES_OF_WORK)
                .mapToObj(share -> dice.below(Math.max(1, joined.peers().size())))
                .toList();
        for (JoinGroup.Peer peer : joined.peers()) {
            BitSet shares = new BitSet();
            IntStream.range(0, SHARES_OF_WORK)
                    .filter(share -> owners.get(share) == parts.size())
                    .forEach(shares::set);
            parts.add(new SyncGroup.Part(peer.member().id(), shares.toByteArray()));
        }
        duty = joined.isOnlyId()
                ? this::join
                : () -> ask(new SyncGroup(type.label(), ref(), epoch, "", "", parts), reply -> duty = null);
        duty.run();
    }

    private void reconcile() {
        ask(claim(), reply -> {
            Reconcile.Result result = (Reconcile.Result) reply;
            epoch = result.epoch();
            owned = Objects.requireNonNullElse(result.assignment(), owned);
            duty = null;
        });
    }

    private void ask(Request<?> request, Consumer<Reply> onSuccess) {
        Object attempt = new Object();
        awaited = attempt;
        line.call(request, reply -> {
            if (!attempt.equals(awaited)) {
                return;
            }
            awaited = null;
            if (!(reply instanceof Refusal)) {
                onSuccess.accept(reply);
            } else if (Step.isRefusal(reply, Refusal.Reason.REBALANCING, Refusal.Reason.WRONG_GENERATION)) {
                duty = this::join;
            } else if (!Step.isRefusal(reply, Refusal.Reason.NOT_COORDINATOR, Refusal.Reason.STALE_MEMBER)) {
                startAgain();
            }
        });
    }

    private void startAgain() {
        id = "";
        epoch = 0;
        owned = List.of();
        duty = this::join;
    }

    private Reconcile claim() {
        return new Reconcile(type.label(), type, ref(), epoch, owned, dice.flip());
    }

    private MemberRef ref() {
        return new MemberRef(id, instance);
    }

    private String nextId() {
        return name + "-" + ++lives;
    }
}
