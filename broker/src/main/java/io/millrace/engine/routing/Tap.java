package io.millrace.engine.routing;

/** Gets what an exchange gets, without a binding that a client could remove. Its owner attaches it again after a restart. */
public interface Tap extends Target {
    /** While it is not, the exchange routes as if there were no tap. */
    boolean isOpen();

    /** Called in the middle of the deletion, so it may only arrange for its own. */
    void onExchangeDeleted();
}
