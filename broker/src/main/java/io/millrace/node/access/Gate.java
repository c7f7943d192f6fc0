package io.millrace.node.access;

import io.millrace.engine.Engine;
import io.millrace.engine.command.access.Permission;
import io.millrace.engine.command.access.Principal;
import io.millrace.engine.command.access.Tag;
import io.millrace.engine.command.access.User;
import io.millrace.engine.view.Directory;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This node's copy of who may do what, which the engine's thread keeps current and any thread reads. */
public final class Gate {
    private record Holder(Principal principal, String virtualHost) {}

    /** The rights are compiled when they are first asked for, and shared by all their holder's clients. */
    record State(Directory directory, Map<Long, String> streamNames, Map<Holder, Rights> rights) {
        Rights rightsOf(Principal principal, String virtualHost) {
            // Anybody can make up the name of a virtual host.
            return directory.host(virtualHost) == null
                    ? compile(principal, virtualHost)
                    : rights.computeIfAbsent(
                            new Holder(principal, virtualHost), holder -> compile(principal, virtualHost));
        }

        private Rights compile(Principal principal, String virtualHost) {
            User user = directory.user(principal);
            if (user != null) {
                return new Rights(
                        principal,
                        virtualHost,
                        user.tags(),
                        user.permissions().get(virtualHost),
                        user.topics(),
                        streamNames);
            }
            boolean isFirst = principal.id() == Principal.NO_ID && !directory.isSeeded();
            if (principal.isUser() && !isFirst) {
                return new Rights(principal, virtualHost, List.of(), null, List.of(), streamNames);
            }
            Tag tag = principal.isUser() ? Tag.ADMINISTRATOR : Tag.POLICYMAKER;
            return new Rights(principal, virtualHost, List.of(tag.label()), Permission.FULL, List.of(), streamNames);
        }
    }

    private volatile State state = new State(Directory.EMPTY, Map.of(), new ConcurrentHashMap<>());

    /** For the engine's thread. Weak, since a replica that is given up must not stay in memory. */
    private WeakReference<@Nullable Engine> source = new WeakReference<>(null);

    public Directory directory() {
        return state.directory();
    }

    public Rights rightsOf(Principal principal, String virtualHost) {
        return state.rightsOf(principal, virtualHost);
    }

    /** For the engine's thread, before any client hears of what was applied. Returns whether the directory has changed. */
    public boolean follow(Engine engine) {
        State old = state;
        boolean isSame = source.refersTo(engine);
        Map<Long, String> streamNames = isSame ? old.streamNames() : new ConcurrentHashMap<>();
        engine.takeStreamNames(streamNames);
        if (isSame && isCurrent(old.directory(), engine)) {
            return false;
        }
        source = new WeakReference<>(engine);
        state = new State(engine.directory(), streamNames, new ConcurrentHashMap<>());
        return true;
    }

    State state() {
        return state;
    }

    @SuppressWarnings("ReferenceEquality") // The engine keeps its directory until something in it changes.
    private static boolean isCurrent(Directory directory, Engine engine) {
        return directory == engine.directory();
    }
}
