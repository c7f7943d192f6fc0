package io.millrace.sim;

import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.topic.DeleteTopic;
import java.util.List;

/** What clients do in one virtual host. */
interface Workload {
    String host();

    /** Starts a session. */
    default void greet(Client.Session session) {}

    void act(Client.Session session);

    /** After the faults: does what it takes for the host to end up without messages. */
    void drain(Client client);

    /** It works only for the groups that the client's node coordinates. */
    default void emptyGroups(Client client) {
        Coordinator.dismissAll(client.line());
    }

    /** The queues and streams that may outlive their clients. */
    List<String> queues();

    default void deleteQueues(Client client) {
        Client.Session session = client.openSession();
        for (String name : queues()) {
            session.send(new DeleteQueue(name, false, false));
            client.line().call(new DeleteStream(StreamRef.named(name)));
            client.line().call(new DeleteTopic(name));
        }
    }
}
