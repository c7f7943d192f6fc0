package io.millrace.engine.view;

import java.util.SortedMap;

public interface NodeView {
    int node();

    /** {@code HOST:PORT} by the name of a listener. It is empty while the node takes no clients. */
    SortedMap<String, String> endpoints();
}
