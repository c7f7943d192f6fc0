package io.millrace.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/** Checks a login, for any protocol. */
public interface Authenticator {
    boolean accepts(String user, String password);

    static Authenticator only(String expectedUser, String expectedPassword) {
        byte[] expected = expectedPassword.getBytes(UTF_8);
        return (user, password) ->
                MessageDigest.isEqual(password.getBytes(UTF_8), expected) && user.equals(expectedUser);
    }

    /** The same, for one client, whose failures go into the activity log. */
    default Authenticator notingFailures(ActivityDesk activity, String peer) {
        return (user, password) -> {
            boolean accepted = accepts(user, password);
            if (!accepted) {
                activity.note(peer, "failed to log in as '" + user + "'");
            }
            return accepted;
        };
    }
}
