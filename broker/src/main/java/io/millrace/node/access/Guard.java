package io.millrace.node.access;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.FailSession;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.Refuse;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.view.HostView;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Stands between one client and the engine. Its client's thread uses it, except where a method says otherwise. */
public final class Guard {
    private final Gate gate;
    private final Principal principal;
    private final String virtualHost;
    private final boolean isTrusted;

    /** The queue of each consumer by session and tag, so that a consumer can be ended when its right is. */
    private final Map<Integer, Map<String, String>> consumers = new HashMap<>(0);

    private Gate.State state;
    private Rights rights;
    private Needs needs;
    private boolean awaitsReview;

    public Guard(Gate gate, Connect request) {
        this.gate = gate;
        this.principal = request.user();
        this.virtualHost = request.virtualHost();
        this.isTrusted = principal.kind() == Principal.Kind.BROKER;
        this.state = gate.state();
        this.rights = state.rightsOf(principal, virtualHost);
        this.needs = new Needs(rights);
    }

    /** From any thread. */
    public Principal principal() {
        return principal;
    }

    /** From any thread. */
    public Rights rights() {
        return gate.rightsOf(principal, virtualHost);
    }

    /** From any thread: as much of a virtual host as the client may see. */
    public HostView narrow(HostView host) {
        return isTrusted ? host : new GuardedView(host, rights());
    }

    /** Returns the command, or in its place one that brings the refusal back in order with earlier answers. */
    public Command pass(int session, Command command) {
        if (isTrusted) {
            return command;
        }
        refresh();
        try {
            needs.check(command);
        } catch (RefusedException e) {
            return command instanceof Call call
                    ? new Call(call.ticket(), new Refuse(e.refusal()))
                    : new FailSession(e.refusal(), command.kind());
        }
        if (command instanceof Consume consume) {
            consumers.computeIfAbsent(session, absent -> new HashMap<>(2)).putIfAbsent(consume.tag(), consume.queue());
        } else if (command instanceof Cancel cancel) {
            forget(session, cancel.tag());
        } else if (command instanceof CloseSession || command instanceof OpenSession) {
            consumers.remove(session);
        }
        return command;
    }

    /** The engine has ended a consumer. */
    public void forget(int session, String tag) {
        consumers.computeIfPresent(session, (same, queues) -> {
            queues.remove(tag);
            return queues.isEmpty() ? null : queues;
        });
    }

    /** Whether the client's rights have changed since {@link #review}. */
    public boolean awaitsReview() {
        refresh();
        return awaitsReview;
    }

    /** The sessions to end, because one of their consumers may no longer read its queue. */
    public Map<Integer, Refusal> review() {
        awaitsReview = false;
        Map<Integer, Refusal> ended = new TreeMap<>();
        consumers.forEach((session, queues) -> {
            try {
                queues.values().forEach(needs::consume);
            } catch (RefusedException e) {
                ended.put(session, e.refusal());
            }
        });
        consumers.keySet().removeAll(ended.keySet());
        return ended;
    }

    @SuppressWarnings("ReferenceEquality") // The gate keeps its state until something in it changes.
    private void refresh() {
        Gate.State current = gate.state();
        if (current != state) {
            state = current;
            rights = current.rightsOf(principal, virtualHost);
            needs = new Needs(rights);
            awaitsReview = !consumers.isEmpty();
        }
    }
}
