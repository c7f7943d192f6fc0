package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;

public record DeleteStream(StreamRef stream) implements Request<StreamInfo> {
    @Override
    public Kind kind() {
        return Kind.DELETE_STREAM;
    }

    @Override
    public void write(Encoder out) {
        stream.write(out);
    }

    public static DeleteStream read(Decoder in) {
        return new DeleteStream(StreamRef.read(in));
    }
}
