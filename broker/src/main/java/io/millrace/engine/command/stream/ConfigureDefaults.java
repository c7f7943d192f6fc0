package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import java.util.List;
import java.util.SortedMap;

/**
 * Changes the settings of those streams of a virtual host that do not have their own, as {@link ConfigureStream} does. They
 * go before the defaults of {@link StreamRules}.
 */
public record ConfigureDefaults(boolean removeAll, List<String> removed, SortedMap<String, String> set, boolean dryRun)
        implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.CONFIGURE_DEFAULTS;
    }

    @Override
    public void write(Encoder out) {
        out.flag(removeAll).texts(removed).textMap(set).flag(dryRun);
    }

    public static ConfigureDefaults read(Decoder in) {
        return new ConfigureDefaults(in.flag(), in.texts(), in.textMap(), in.flag());
    }
}
