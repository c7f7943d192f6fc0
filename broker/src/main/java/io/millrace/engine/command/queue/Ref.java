package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * Names a message of a queue or stream.
 *
 * @param lane its level of priority, or its partition
 */
public record Ref(int lane, long offset) {
    /** Null unless the text is like that of {@link #toString}. */
    public static @Nullable Ref parse(String text) {
        if (!text.matches("[0-9]{1,9}:[0-9]{1,18}")) {
            return null;
        }
        int colon = text.indexOf(':');
        return new Ref(Integer.parseInt(text.substring(0, colon)), Long.parseLong(text.substring(colon + 1)));
    }

    @Override
    public String toString() {
        return lane + ":" + offset;
    }

    void write(Encoder out) {
        out.number(lane).number(offset);
    }

    static Ref read(Decoder in) {
        return new Ref(in.count(), in.number());
    }
}
