package io.millrace.node.access;

/**
 * What the operator decides about logins.
 *
 * @param user the first administrator
 * @param admitsGuestAnywhere else guest's well-known password counts only from the loopback address
 * @param iterations of the hashes of new passwords
 */
public record LoginSettings(
        String user, String password, boolean admitsGuestAnywhere, int iterations, Browsers browsers) {
    /** The name and the password of the user who is there when the settings name no other. */
    public static final String GUEST = "guest";

    public static boolean isGuest(String user, String password) {
        return user.equals(GUEST) && password.equals(GUEST);
    }

    public boolean namesGuest() {
        return isGuest(user, password);
    }

    @Override
    public String toString() {
        return "the logins of " + user;
    }
}
