package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * What one node hands to the journal at a time. Only an incarnation's next sequence number is applied, so a node that
 * is unsure may submit again. Number 0 of a higher incarnation ends the one before.
 */
public record Submission(int node, long incarnation, long sequence, List<Parcel> parcels) {
    void write(Encoder out) {
        out.number(node).number(incarnation).number(sequence).list(parcels, Parcel::write);
    }

    static Submission read(Decoder in) {
        return new Submission(in.count(), in.number(), in.number(), in.list(Parcel::read));
    }
}
