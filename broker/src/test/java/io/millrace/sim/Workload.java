package io.millrace.sim;

import io.millrace.engine.command.DeleteQueue;
import java.util.List;

/** What clients do in one virtual host. */
interface Workload {
    String host();

    /** Starts a session. */
    default void greet(Client.Session session) {}

    void act(Client.Session session);

    /** After the faults: does what it takes for the host to end up without messages. */
    void drain(Client client);

    /** The queues that may outlive their clients. */
    List<String> queues();

    default void deleteQueues(Client client) {
        Client.Session session = client.openSession();
        queues().forEach(name -> session.send(new DeleteQueue(name, false, false)));
    }
}
