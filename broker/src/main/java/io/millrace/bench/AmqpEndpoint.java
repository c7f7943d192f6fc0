package io.millrace.bench;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import java.net.URI;
import java.net.URISyntaxException;
import java.security.GeneralSecurityException;
import picocli.CommandLine.TypeConversionException;

/** A broker's address and login. It prints as host and port only. */
final class AmqpEndpoint implements Endpoint {
    private final ConnectionFactory factory;

    private AmqpEndpoint(ConnectionFactory factory) {
        this.factory = factory;
    }

    static AmqpEndpoint parse(String url) {
        try {
            var uri = new URI(url);
            // The client would take an unreadable host for localhost, and the start of a password with a '/' for a
            // port.
            if (uri.getScheme() == null
                    || uri.getHost() == null
                    || uri.getPort() > 65_535
                    || url.lastIndexOf('@')
                            > url.indexOf(uri.getRawAuthority())
                                    + uri.getRawAuthority().length()) {
                throw badUrl();
            }
            var factory = new ConnectionFactory();
            factory.setUri(uri);
            if (factory.getVirtualHost().isEmpty()) {
                factory.setVirtualHost(ConnectionFactory.DEFAULT_VHOST);
            }
            return new AmqpEndpoint(factory);
        } catch (URISyntaxException | GeneralSecurityException | IllegalArgumentException e) {
            throw badUrl(); // Their messages quote the URL, password and all.
        }
    }

    private static TypeConversionException badUrl() {
        return new TypeConversionException("expected amqp://HOST[:PORT][/VHOST] or amqps://..., with any USER:PASSWORD"
                + " percent-encoded and before the host");
    }

    ConnectionFactory newFactory() {
        return factory.clone();
    }

    /** Says what went wrong while {@code doing} something with this broker, in the broker's words if it gave any. */
    BenchException failure(String doing, Throwable cause) {
        String failure = doing + " " + this;
        for (Throwable problem = cause; problem != null; problem = problem.getCause()) {
            Object reason = problem instanceof ShutdownSignalException signal ? signal.getReason() : null;
            if (reason instanceof AMQP.Connection.Close close) {
                return new BenchException(failure + ": " + close.getReplyText(), cause);
            }
            if (reason instanceof AMQP.Channel.Close close) {
                return new BenchException(failure + ": " + close.getReplyText(), cause);
            }
        }
        return BenchException.of(failure, cause);
    }

    @Override
    public String toString() {
        return factory.getHost() + ":" + factory.getPort();
    }
}
