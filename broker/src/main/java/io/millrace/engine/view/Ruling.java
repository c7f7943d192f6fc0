package io.millrace.engine.view;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;

/**
 * What the policies say of one queue, stream or exchange.
 *
 * @param policy the name of the one that applies, or empty
 * @param operatorPolicy the same among the operator's
 * @param definition both of theirs together
 */
public record Ruling(String policy, String operatorPolicy, Fields definition) {
    public static final Ruling NONE = new Ruling("", "", Fields.EMPTY);

    public void write(Encoder out) {
        definition.write(out.text(policy).text(operatorPolicy));
    }

    public static Ruling read(Decoder in) {
        return new Ruling(in.text(), in.text(), Fields.read(in));
    }
}
