package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import java.util.SortedMap;

/**
 * Creates a topic with its exchange. One that exists stays as it is, and so does a fanout exchange of that name.
 *
 * @param repeatMillis for how long it drops the repeats of a message; 0 to drop none
 */
public record DefineTopic(String name, SortedMap<String, String> labels, int repeatMillis)
        implements Request<TopicState> {
    @Override
    public Kind kind() {
        return Kind.DEFINE_TOPIC;
    }

    @Override
    public void write(Encoder out) {
        out.text(name).textMap(labels).signed(repeatMillis);
    }

    public static DefineTopic read(Decoder in) {
        return new DefineTopic(in.text(), in.textMap(), (int) in.signed());
    }
}
