package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * What is said of a virtual host, apart from all that is in it.
 *
 * @param defaultQueueType for a declaration that names none
 * @param isFixed the settings name it, so it cannot be deleted
 */
public record HostProfile(
        String name, String description, List<String> tags, String defaultQueueType, Limits limits, boolean isFixed) {
    public static final String CLASSIC = "classic";
    public static final List<String> QUEUE_TYPES = List.of(CLASSIC, "quorum", "stream");

    public HostProfile(String name) {
        this(name, "", List.of(), CLASSIC, Limits.NONE, false);
    }

    public HostProfile with(AccessChange.PutHost change) {
        return new HostProfile(name, change.description(), change.tags(), change.defaultQueueType(), limits, isFixed);
    }

    public HostProfile withLimit(Limit limit, long value) {
        return new HostProfile(name, description, tags, defaultQueueType, limits.with(limit, value), isFixed);
    }

    public HostProfile withFixed(boolean fixed) {
        return new HostProfile(name, description, tags, defaultQueueType, limits, fixed);
    }

    public void write(Encoder out) {
        limits.write(out.text(name).text(description).texts(tags).text(defaultQueueType));
        out.flag(isFixed);
    }

    public static HostProfile read(Decoder in) {
        return new HostProfile(in.text(), in.text(), in.texts(), in.text(), Limits.read(in), in.flag());
    }
}
