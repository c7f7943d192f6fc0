package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * What one node hands to the journal at a time. Only an incarnation's next sequence number is applied, so a node that
 * is unsure may submit again. Number 0 of a higher incarnation ends the one before.
 */
public record Submission(int node, long incarnation, long sequence, List<Parcel> parcels) {
    /** The sequence number that ends an incarnation, however far it has come. The leader may use it for any node. */
    public static final long LAST = -1;

    /** Ends an incarnation, of a node that stays a member or not. */
    public static Submission retiring(int node, long incarnation, boolean member) {
        return new Submission(
                node,
                incarnation,
                LAST,
                List.of(new Parcel(Parcel.NO_CLIENT, Parcel.NO_SESSION, List.of(new Retire(member)))));
    }

    public boolean endsAnIncarnation() {
        return sequence == 0 || sequence == LAST;
    }

    public void write(Encoder out) {
        out.number(node).number(incarnation).number(sequence).list(parcels, Parcel::write);
    }

    public static Submission read(Decoder in) {
        return new Submission(in.count(), in.number(), in.number(), in.list(Parcel::read));
    }
}
