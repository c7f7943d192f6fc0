package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Says what went wrong with a message that the session holds. It goes into the trace, and onto the dead letter if the message
 * becomes one. An unknown lease is ignored.
 *
 * @param confirm it is answered as a publish is
 */
public record AttachError(long lease, String text, boolean confirm) implements Command {
    /** In characters. The rest of an error is dropped. */
    public static final int MAX_LENGTH = 4_096;

    public AttachError {
        text = cut(text);
    }

    public AttachError(long lease, String text) {
        this(lease, text, false);
    }

    public static String cut(String error) {
        return error.length() <= MAX_LENGTH ? error : error.substring(0, error.offsetByCodePoints(MAX_LENGTH + 1, -1));
    }

    @Override
    public Kind kind() {
        return Kind.ATTACH_ERROR;
    }

    @Override
    public void write(Encoder out) {
        out.signed(lease).text(text).flag(confirm);
    }

    static AttachError read(Decoder in) {
        return new AttachError(in.signed(), in.text(), in.flag());
    }
}
