package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * Consecutive commands of one session.
 *
 * @param client a connection's number, unique among the live ones of all nodes, or {@link #NO_CLIENT}
 * @param session a number that the client chose, or {@link #NO_SESSION}
 */
public record Parcel(long client, int session, List<Command> commands) {
    public static final long NO_CLIENT = 0;
    public static final int NO_SESSION = 0;

    private static final Command.Kind[] KINDS = Command.Kind.values();

    void write(Encoder out) {
        out.number(client).number(session).number(commands.size());
        for (Command command : commands) {
            command.write(out.choice(command.kind()));
        }
    }

    static Parcel read(Decoder in) {
        return new Parcel(in.number(), in.count(), in.list(next -> Command.read(next.choice(KINDS), next)));
    }
}
