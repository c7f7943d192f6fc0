package io.millrace.examples.notifications;

import java.io.IOException;

/** The outside service that reaches a person, such as a mail server. */
interface Gateway {
    /**
     * Returns once the service has taken it.
     *
     * @throws IOException if a later try may succeed
     * @throws Undeliverable if none will
     */
    void send(String address, String text) throws IOException, Undeliverable;

    final class Undeliverable extends Exception {
        Undeliverable(String why) {
            super(why);
        }
    }
}
