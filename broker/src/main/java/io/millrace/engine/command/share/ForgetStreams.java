package io.millrace.engine.command.share;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.group.Outcomes;
import java.util.List;

/** Deletes the progress that a share group without members has made in the streams of these names. */
public record ForgetStreams(String group, List<String> streams) implements Request<Outcomes> {
    @Override
    public Kind kind() {
        return Kind.FORGET_STREAMS;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).texts(streams);
    }

    public static ForgetStreams read(Decoder in) {
        return new ForgetStreams(in.text(), in.texts());
    }
}
