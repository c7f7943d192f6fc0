package io.millrace.engine.command.group;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Reply;
import io.millrace.engine.command.Request;
import java.util.List;
import java.util.SortedMap;

/** Removes some of a group's own settings, or all of them, and then sets others. The group need not exist. */
public record ConfigureGroup(
        String group, boolean removeAll, List<String> removed, SortedMap<String, String> set, boolean dryRun)
        implements Request<Reply.Done> {
    @Override
    public Kind kind() {
        return Kind.CONFIGURE_GROUP;
    }

    @Override
    public void write(Encoder out) {
        out.text(group).flag(removeAll).texts(removed).textMap(set).flag(dryRun);
    }

    public static ConfigureGroup read(Decoder in) {
        return new ConfigureGroup(in.text(), in.flag(), in.texts(), in.textMap(), in.flag());
    }
}
