package io.millrace.store.activity;

/** What one reader may be told. */
public interface Clearance {
    /** Of what has happened to messages there. */
    boolean covers(Place place);

    /** Of the messages that no queue took. */
    boolean coversAllOf(String virtualHost);

    /** Of changes there; or with an empty name, of those to the whole cluster and of failed logins. */
    boolean coversNotesOf(String virtualHost);
}
