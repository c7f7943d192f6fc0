package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/** Why a request was not carried out, in words that tell its sender what to change. */
public record Refusal(Reason reason, String text) {
    /** Stored by position. */
    public enum Reason {
        NOT_FOUND,
        ACCESS_REFUSED,
        RESOURCE_LOCKED,
        PRECONDITION_FAILED,
        NOT_ALLOWED;

        public RefusedException because(String text) {
            return new RefusedException(new Refusal(this, text));
        }
    }

    void write(Encoder out) {
        out.choice(reason).text(text);
    }

    static Refusal read(Decoder in) {
        return new Refusal(in.choice(Reason.values()), in.text());
    }
}
