package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;

/**
 * Ends a queue's redrive; what it has moved stays moved. Refused as {@code NOT_FOUND} if there is none that has yet to end.
 *
 * @param id the redrive that is meant, or {@link #CURRENT}
 */
public record CancelRedrive(String queue, long id) implements Request<RedriveStatus> {
    public static final long CURRENT = 0;

    @Override
    public Kind kind() {
        return Kind.CANCEL_REDRIVE;
    }

    @Override
    public void write(Encoder out) {
        out.text(queue).signed(id);
    }

    public static CancelRedrive read(Decoder in) {
        return new CancelRedrive(in.text(), in.signed());
    }
}
