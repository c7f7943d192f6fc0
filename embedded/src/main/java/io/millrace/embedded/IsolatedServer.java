package io.millrace.embedded;

import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/** The broker's {@code EmbeddedServer}, which can be called only by name. */
final class IsolatedServer {
    private static final String CLASS = "io.millrace.server.EmbeddedServer";

    private interface Call {
        Object make(Class<?> type) throws ReflectiveOperationException;
    }

    private final Object server;

    private IsolatedServer(Object server) {
        this.server = server;
    }

    static IsolatedServer start(Map<String, String> settings) {
        return new IsolatedServer(inside(type -> type.getConstructor(Map.class).newInstance(settings)));
    }

    @SuppressWarnings("unchecked")
    Map<String, URI> addresses() {
        return (Map<String, URI>) inside(type -> type.getMethod("addresses").invoke(server));
    }

    Instant now() {
        return (Instant) inside(type -> type.getMethod("now").invoke(server));
    }

    void advanceClock(Duration span) {
        inside(type -> type.getMethod("advanceClock", Duration.class).invoke(server, span));
    }

    void close() {
        inside(type -> type.getMethod("close").invoke(server));
    }

    /** Libraries look for their parts through the thread's loader, which the broker's threads inherit from here. */
    private static Object inside(Call call) {
        ClassLoader brokers = BrokerClasses.loader();
        Thread thread = Thread.currentThread();
        ClassLoader applications = thread.getContextClassLoader();
        thread.setContextClassLoader(brokers);
        try {
            return call.make(brokers.loadClass(CLASS));
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the broker inside millrace-embedded is of another version", e);
        } finally {
            thread.setContextClassLoader(applications);
        }
    }
}
