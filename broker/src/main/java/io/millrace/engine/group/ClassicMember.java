package io.millrace.engine.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.group.JoinGroup;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.command.group.Offer;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.view.ClassicView;
import io.millrace.store.Saved;
import org.jspecify.annotations.Nullable;

/** A member of a classic group. */
final class ClassicMember extends Member implements ClassicView.Member {
    private static final byte[] NOTHING = {};

    private Offer offer;
    private byte[] assignment = NOTHING;

    /** Until then it has only been given its id. */
    private boolean admitted;

    /** Whether it has asked for its assignment in this generation. */
    private boolean synced;

    /** Its call to join while the group is joining, and to sync while that is syncing. */
    private @Nullable Waiter waiter;

    ClassicMember(ClassicMembership membership, JoinGroup request) {
        super(membership, refOf(request), request.client());
        this.offer = request.offer();
    }

    ClassicMember(ClassicMembership membership, Saved saved, Restored restored) {
        super(membership, saved);
        Decoder in = saved.state();
        this.offer = Offer.read(in);
        this.assignment = in.bytes();
        this.admitted = in.flag();
        this.synced = in.flag();
        this.waiter = in.flag() ? Waiter.read(in, restored) : null;
    }

    /** That of a newcomer. */
    static long weight(JoinGroup request) {
        return weight(refOf(request), request.client()) + request.offer().weight();
    }

    @Override
    public Offer offer() {
        return offer;
    }

    @Override
    public byte[] assignment() {
        return assignment;
    }

    @Override
    public boolean isWaiting() {
        return waiter != null;
    }

    @Override
    public int sessionMillis() {
        return offer.sessionMillis();
    }

    boolean isAdmitted() {
        return admitted;
    }

    boolean hasSynced() {
        return synced;
    }

    void admit(Offer current) {
        markAlive();
        admitted = true;
        offer = current;
        recount();
    }

    void beginGeneration() {
        touch();
        synced = false;
        assign(NOTHING);
    }

    void markSynced() {
        markAlive();
        synced = true;
    }

    void assign(byte[] current) {
        touch();
        assignment = current;
        recount();
    }

    /** An earlier call that still waits is told to try again. */
    void await(Waiter current) {
        answer(new Refusal(Refusal.Reason.REBALANCING, "the member has asked again"));
        touch();
        waiter = current;
    }

    /** Does nothing unless it waits. */
    void answer(Reply reply) {
        Waiter answered = waiter;
        if (answered != null) {
            markAlive();
            waiter = null;
            answered.answer(reply);
        }
    }

    /** It has been removed. */
    void dismiss() {
        if (waiter != null) {
            waiter.answer(new Refusal(Refusal.Reason.UNKNOWN_MEMBER, "the member was removed"));
        }
    }

    @Override
    long ownWeight() {
        return offer.weight() + assignment.length;
    }

    @Override
    protected int kind() {
        return Stored.CLASSIC_MEMBER;
    }

    @Override
    void writeFields(Encoder out) {
        offer.write(out);
        out.bytes(assignment).flag(admitted).flag(synced).flag(waiter != null);
        if (waiter != null) {
            waiter.write(out);
        }
    }

    private static MemberRef refOf(JoinGroup request) {
        return new MemberRef(request.newId(), request.member().instance());
    }
}
