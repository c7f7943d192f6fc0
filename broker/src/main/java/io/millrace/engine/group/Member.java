package io.millrace.engine.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.group.ClientInfo;
import io.millrace.engine.command.group.MemberRef;
import io.millrace.engine.view.MemberView;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;

/** What members of all types have. Each is saved by itself, so a change to one costs a checkpoint little. */
abstract class Member extends Persistent implements MemberView {
    private static final long MEMBER_BYTES = 512;

    private final Membership<?> membership;
    private final Charge charge;
    private MemberRef ref;
    private ClientInfo client;
    private long turn;

    Member(Membership<?> membership, MemberRef ref, ClientInfo client) {
        super(membership.group().owner().context().store());
        this.membership = membership;
        this.charge = new Charge(membership.group());
        this.ref = ref;
        this.client = client;
        this.turn = nextTurn();
    }

    /** The membership's id has been read. */
    Member(Membership<?> membership, Saved saved) {
        super(membership.group().owner().context().store(), saved);
        Decoder in = saved.state();
        this.membership = membership;
        this.charge = new Charge(membership.group());
        this.ref = MemberRef.read(in);
        this.client = ClientInfo.read(in);
        this.turn = in.number();
    }

    static long weight(MemberRef ref, ClientInfo client) {
        return MEMBER_BYTES
                + ref.id().length()
                + ref.instance().length()
                + client.name().length()
                + client.host().length();
    }

    @Override
    public final MemberRef ref() {
        return ref;
    }

    @Override
    public final ClientInfo client() {
        return client;
    }

    @Override
    public final long turn() {
        return turn;
    }

    final Membership<?> membership() {
        return membership;
    }

    /** Call it after each change that may alter the weight. */
    final void recount() {
        charge.set(weight(ref, client) + ownWeight());
    }

    /** Its session starts again. */
    final void markAlive() {
        touch();
        turn = nextTurn();
    }

    final void succeed(String id, ClientInfo successor) {
        markAlive();
        ref = new MemberRef(id, ref.instance());
        client = successor;
    }

    final void delete() {
        markDeleted();
        charge.set(0);
    }

    abstract long ownWeight();

    abstract void writeFields(Encoder out);

    @Override
    protected final void write(Encoder out) {
        ref.write(out.number(membership.id()));
        client.write(out);
        writeFields(out.number(turn));
    }

    private long nextTurn() {
        return membership.group().owner().context().progress().nextTurn();
    }
}
