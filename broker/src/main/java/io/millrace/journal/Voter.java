package io.millrace.journal;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** A node with one data folder. When it loses what it has acknowledged, it comes back as another voter. */
public record Voter(int node, int folder) {
    void write(Encoder out) {
        out.number(node).number(folder);
    }

    static Voter read(Decoder in) {
        return new Voter(in.count(), in.count());
    }
}
