package io.millrace.engine.command.access;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;

/**
 * Who a client has proved to be.
 *
 * @param id a user's, so that a login does not pass to a later user of the same name; or {@link #NO_ID}
 */
public record Principal(Kind kind, String name, long id) {
    /** For a user: the administrator from the settings, who logged in before the cluster had any users. */
    public static final long NO_ID = 0;

    public static final Principal ANONYMOUS = new Principal(Kind.ANONYMOUS, "", NO_ID);

    /** Stored by position. */
    public enum Kind {
        USER,
        /** On a port that asks for no credentials. It may do everything within its virtual host. */
        ANONYMOUS,
        /** A part of the broker itself, which nothing is refused. */
        BROKER
    }

    public boolean isUser() {
        return kind == Kind.USER;
    }

    public boolean is(User user) {
        return isUser() && (id == NO_ID ? name.equals(user.name()) : id == user.id());
    }

    public void write(Encoder out) {
        out.choice(kind).text(name).number(id);
    }

    public static Principal read(Decoder in) {
        return new Principal(in.choice(Kind.values()), in.text(), in.number());
    }
}
