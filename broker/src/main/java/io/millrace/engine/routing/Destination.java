package io.millrace.engine.routing;

/** A queue or an exchange. */
public interface Destination {
    long id();

    String name();
}
