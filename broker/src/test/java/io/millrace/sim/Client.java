package io.millrace.sim;

import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.effect.Effect;
import io.millrace.node.Admission;
import io.millrace.node.Link;
import io.millrace.node.Node;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** A front end and its client in one. Like a real one, it looks at its link only after a wake-up. */
final class Client {
    /** What the client believes about a session. It lags, so some of its commands come too late. */
    final class Session {
        final List<Long> leases = new ArrayList<>();
        final List<String> tags = new ArrayList<>();
        final int number = ++lastSession;
        private final Set<String> settlingTags = new HashSet<>();
        private final ArrayDeque<Get> gets = new ArrayDeque<>();

        void send(Command command) {
            if (command instanceof Consume consume) {
                tags.add(consume.tag());
                if (consume.settleOnSend()) {
                    settlingTags.add(consume.tag());
                }
            } else if (command instanceof Get get) {
                gets.add(get);
            } else if (command instanceof CloseSession) {
                sessions.remove(this);
            }
            history.noteSent(user, command);
            link.submit(number, command);
        }

        /** For what is sent outside the client's own turn. */
        void flush() {
            link.flush();
        }

        boolean mayPublish() {
            return link.admission() == Admission.OPEN && !link.isCongested();
        }

        Line line() {
            return Client.this.line();
        }

        String user() {
            return user;
        }

        private void hear(Effect effect) {
            if (effect instanceof Effect.Delivery delivery) {
                String tag = delivery.consumerTag();
                if (!(tag == null ? gets.remove().settleOnSend() : settlingTags.contains(tag))) {
                    leases.add(delivery.lease());
                }
            } else if (effect instanceof Effect.Empty) {
                gets.remove();
            } else if (effect instanceof Effect.Refused) {
                sessions.remove(this);
            }
        }
    }

    private final String user;
    private final History history;
    private final Link link;
    private final Supplier<Line> dial;
    private final List<Session> sessions = new ArrayList<>();
    private int lastSession;
    private Line line;
    private boolean woken;
    private String lostBecause;
    private Effect unfinished;
    private ByteBuffer body;

    Client(Node node, String host, String user, History history) {
        this.user = user;
        this.history = history;
        this.link = node.connect(new Connect(host, user), () -> woken = true);
        this.dial = () -> new Line(node, host, user + "-line", history);
    }

    /** A second connection to the same node, opened on first use. */
    Line line() {
        if (line == null) {
            line = dial.get();
        }
        return line;
    }

    List<Session> sessions() {
        return sessions;
    }

    Session openSession() {
        Session session = new Session();
        sessions.add(session);
        session.send(new OpenSession());
        return session;
    }

    void flush() {
        link.flush();
        if (line != null) {
            line.caller().link().flush();
        }
    }

    /** Takes up to this many effects and parts of bodies, and returns whether it had reason to look. */
    boolean read(int limit) {
        boolean lineLooked = line != null && line.read();
        if (!woken) {
            return lineLooked;
        }
        for (int left = limit; left > 0 && woken; left--) {
            woken = readOne();
        }
        link.flush();
        lostBecause = link.lostBecause();
        return true;
    }

    /** Why the node has given it up, once it has noticed; or null. */
    String lostBecause() {
        return lostBecause;
    }

    void requireAllHeard() {
        history.requireAllServed(user);
        if (line != null) {
            line.requireAllHeard();
        }
    }

    void close() {
        link.close();
        if (line != null) {
            line.caller().close();
        }
    }

    private boolean readOne() {
        if (unfinished == null) {
            unfinished = link.poll();
            if (unfinished == null) {
                return false;
            }
            body = unfinished instanceof Effect.Carrier carrier
                    ? ByteBuffer.allocate(carrier.message().body().size())
                    : null;
        } else {
            ByteBuffer part = link.pollBody();
            if (part == null) {
                return false;
            }
            body.put(part);
        }
        if (!link.hasBody()) {
            Effect effect = unfinished;
            unfinished = null;
            history.audience().hear(user, effect, body == null ? null : body.array());
            sessions.stream()
                    .filter(session -> session.number == effect.session())
                    .findFirst()
                    .ifPresent(session -> session.hear(effect));
        }
        return true;
    }
}
