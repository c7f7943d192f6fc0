package io.millrace.engine.command.policy;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import org.jspecify.annotations.Nullable;

/**
 * Sets a policy of the client's virtual host.
 *
 * @param ofOperator it holds beside the users' policies, as a limit on them
 * @param policy null to remove it
 */
public record ChangePolicy(
        boolean ofOperator, String name, @Nullable Policy policy) implements Request<Changed> {
    public String describe() {
        String which = (ofOperator ? "operator " : "") + "policy '" + name + "'";
        return policy == null
                ? "deleted " + which
                : "set " + which + " on '" + policy.pattern() + "' to " + policy.definition();
    }

    @Override
    public Kind kind() {
        return Kind.CHANGE_POLICY;
    }

    @Override
    public void write(Encoder out) {
        out.flag(ofOperator).text(name).flag(policy != null);
        if (policy != null) {
            policy.write(out);
        }
    }

    public static ChangePolicy read(Decoder in) {
        return new ChangePolicy(in.flag(), in.text(), in.flag() ? Policy.read(in) : null);
    }
}
