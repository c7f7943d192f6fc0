package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;

public record ChangeTopic(String name, Relabelling labels) implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.CHANGE_TOPIC;
    }

    @Override
    public void write(Encoder out) {
        labels.write(out.text(name));
    }

    public static ChangeTopic read(Decoder in) {
        return new ChangeTopic(in.text(), Relabelling.read(in));
    }
}
