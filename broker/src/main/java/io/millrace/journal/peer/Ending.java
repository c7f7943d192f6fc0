package io.millrace.journal.peer;

/**
 * Why a connection ended, or never began.
 *
 * @param routine whether it is part of a healthy cluster's life, as when a node restarts, and so deserves no warning
 */
record Ending(String why, boolean routine) {
    static Ending routine(String why) {
        return new Ending(why, true);
    }

    static Ending fault(String why) {
        return new Ending(why, false);
    }

    static Ending refused(RefusedException refusal) {
        return fault(String.valueOf(refusal.getMessage()));
    }
}
