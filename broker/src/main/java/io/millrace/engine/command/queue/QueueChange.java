package io.millrace.engine.command.queue;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.message.Fields;
import java.util.List;
import java.util.SortedMap;

/**
 * A change to a queue's definition. What it does not name stays as it is.
 *
 * @param overrides arguments that count in place of the declaration's; a null value takes an argument away
 */
public record QueueChange(Fields overrides, SortedMap<String, String> labels, List<String> removedLabels) {
    void write(Encoder out) {
        overrides.write(out.textMap(labels).texts(removedLabels));
    }

    static QueueChange read(Decoder in) {
        SortedMap<String, String> labels = in.textMap();
        List<String> removedLabels = in.texts();
        return new QueueChange(Fields.read(in), labels, removedLabels);
    }
}
