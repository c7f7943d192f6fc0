package io.millrace.engine.command.stream;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import java.util.SortedMap;

/**
 * Creates a stream, and refuses a name that is in use.
 *
 * @param settings under the names of Kafka's topic settings; those that mean nothing here are only kept
 * @param dryRun it is checked, and nothing changes
 * @param maxStreams it is refused if the virtual host already has this many
 */
public record CreateStream(
        String name,
        int partitions,
        SortedMap<String, String> settings,
        boolean dryRun,
        int maxStreams,
        Placement placement)
        implements Request<StreamInfo> {
    public CreateStream(String name, int partitions, SortedMap<String, String> settings, boolean dryRun) {
        this(name, partitions, settings, dryRun, Integer.MAX_VALUE, Placement.NONE);
    }

    @Override
    public Kind kind() {
        return Kind.CREATE_STREAM;
    }

    @Override
    public void write(Encoder out) {
        out.text(name).signed(partitions).textMap(settings).flag(dryRun).number(maxStreams);
        placement.write(out);
    }

    public static CreateStream read(Decoder in) {
        return new CreateStream(in.text(), (int) in.signed(), in.textMap(), in.flag(), in.count(), Placement.read(in));
    }
}
