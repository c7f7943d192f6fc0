package io.millrace.engine.command.policy;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.ClusterRequest;
import org.jspecify.annotations.Nullable;

/**
 * Sets a runtime parameter of the client's virtual host, or a global one if it has none. The engine only keeps it.
 *
 * @param component what reads it; {@link #GLOBAL} for a global parameter
 * @param json null to remove it
 */
public record ChangeParameter(
        String component, String name, @Nullable String json) implements ClusterRequest<Changed> {
    public static final String GLOBAL = "";

    /** A value may hold a password, so none is given. */
    public String describe() {
        return (json == null ? "deleted " : "set ") + (component.equals(GLOBAL) ? "global" : component) + " parameter '"
                + name + "'";
    }

    @Override
    public Kind kind() {
        return Kind.CHANGE_PARAMETER;
    }

    @Override
    public void write(Encoder out) {
        out.text(component).text(name).flag(json != null);
        if (json != null) {
            out.text(json);
        }
    }

    public static ChangeParameter read(Decoder in) {
        return new ChangeParameter(in.text(), in.text(), in.flag() ? in.text() : null);
    }
}
