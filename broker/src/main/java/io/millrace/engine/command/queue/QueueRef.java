package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Names a queue that no client owns. A front end that has acted on what it remembers of a queue says which one that was, and
 * the request finds no queue if it was wrong.
 *
 * @param uid tells it from every other queue that has had the name, in any data folder; or {@link #ANY}
 * @param revision rises with each change to its definition; or {@link #ANY}
 */
public record QueueRef(String name, long uid, long revision) {
    public static final long ANY = 0;

    public static QueueRef named(String name) {
        return new QueueRef(name, ANY, ANY);
    }

    public QueueRef atAnyRevision() {
        return new QueueRef(name, uid, ANY);
    }

    Encoder write(Encoder out) {
        return out.text(name).number(uid).number(revision);
    }

    static QueueRef read(Decoder in) {
        return new QueueRef(in.text(), in.number(), in.number());
    }
}
