package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import java.util.List;
import java.util.SortedMap;

/** Removes some of a stream's own settings, or all of them, and then sets others. */
public record ConfigureStream(
        StreamRef stream, boolean removeAll, List<String> removed, SortedMap<String, String> set, boolean dryRun)
        implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.CONFIGURE_STREAM;
    }

    @Override
    public void write(Encoder out) {
        stream.write(out);
        out.flag(removeAll).texts(removed).textMap(set).flag(dryRun);
    }

    public static ConfigureStream read(Decoder in) {
        return new ConfigureStream(StreamRef.read(in), in.flag(), in.texts(), in.textMap(), in.flag());
    }
}
