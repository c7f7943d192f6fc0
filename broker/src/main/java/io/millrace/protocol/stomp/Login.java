package io.millrace.protocol.stomp;

import io.millrace.engine.command.Connect;
import io.millrace.engine.command.RefusedException;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.engine.command.access.Principal;
import io.millrace.message.Value;
import io.millrace.node.Authenticator;
import io.millrace.node.Peers;
import io.millrace.protocol.shared.Watchdog;
import io.millrace.tls.Secured;
import io.netty.channel.Channel;
import io.netty.util.NetUtil;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** What a {@code CONNECT} asks for, and the check of its credentials. */
final class Login {
    private static final long MIN_HEARTBEAT_MILLIS = 1_000;
    private static final String HEARTBEAT = "heart-beat";

    private final StompServer server;
    private final Frame frame;
    private final Version version;
    private final long expectEveryMillis;
    private final long sendEveryMillis;
    private final ClientDetails details;
    private final CompletableFuture<Principal> user;
    private final String session = "session-" + UUID.randomUUID();

    Login(StompServer server, Frame frame, Channel socket, boolean overWebSocket) {
        if (!frame.verb().connects()) {
            throw new StompException("Illegal command", "You must log in using CONNECT first");
        }
        this.server = server;
        this.frame = frame;
        this.version = Version.agreeWith(frame);
        if (version == Version.V1_0) {
            frame.headers().replaceAll((name, value) -> value.stripLeading());
        }
        String[] intervals = frame.get(HEARTBEAT, "0,0").split(",", -1);
        if (intervals.length != 2) {
            throw StompException.invalidHeader(HEARTBEAT, "must be two numbers with a comma between");
        }
        this.expectEveryMillis = interval(intervals[0]);
        this.sendEveryMillis = interval(intervals[1]);
        this.details = Peers.details(
                        (overWebSocket ? "Web STOMP " : "STOMP ") + version.number(),
                        socket.remoteAddress(),
                        socket.localAddress())
                .withFact("ssl", Value.of(Secured.isOn(socket)))
                .withFact("timeout", Value.of(expectEveryMillis / 1000));
        this.user = authenticate(Secured.clientName(socket));
    }

    Version version() {
        return version;
    }

    String session() {
        return session;
    }

    boolean isChecked() {
        return user.isDone();
    }

    void whenChecked(Runnable action) {
        var unused = user.whenComplete((principal, failure) -> action.run());
    }

    /** Call it once it {@link #isChecked}. */
    Connect request() {
        try {
            return new Connect(virtualHost(), user.join(), details);
        } catch (CompletionException e) {
            if (e.getCause() instanceof RefusedException refused) {
                throw new StompException(
                        "Bad CONNECT", "Access refused: " + refused.refusal().text());
            }
            throw e;
        }
    }

    /** The headers of {@code CONNECTED}. */
    Map<String, String> answer() {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("server", server.settings().server());
        headers.put("session", session);
        headers.put(HEARTBEAT, sendEveryMillis + "," + expectEveryMillis);
        headers.put("version", version.number());
        return headers;
    }

    /** Heartbeats go out at twice the agreed rate, and two missed intervals end the connection. */
    void startHeartbeats(Watchdog watchdog, Runnable beat) {
        if (sendEveryMillis > 0) {
            watchdog.sendHeartbeats(Duration.ofMillis(sendEveryMillis / 2), beat);
        }
        if (expectEveryMillis > 0) {
            watchdog.expectInput(
                    Duration.ofMillis(2 * expectEveryMillis),
                    "missed heartbeats, with an interval of " + expectEveryMillis + " ms");
        }
    }

    private CompletableFuture<Principal> authenticate(@Nullable String certificateName) {
        Authenticator authenticator = server.authenticator();
        String login = frame.get("login", "");
        if (!login.isEmpty()) {
            return authenticator.password(login, frame.get("passcode", ""), details);
        }
        return certificateName != null
                ? authenticator.certificate(certificateName, details)
                : authenticator.guest(details);
    }

    /** Many clients fill in the address that they dialled. Any other unknown name may be a slip, and is refused. */
    private String virtualHost() {
        String host = frame.get("host", "");
        boolean isAddress = host.isEmpty()
                || host.equals("localhost")
                || NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host)
                || server.authenticator().browsers().hostNames().contains(host);
        return isAddress && server.authenticator().directory().host(host) == null
                ? server.settings().virtualHost()
                : host;
    }

    private static long interval(String text) {
        long millis = Frame.number(HEARTBEAT, text, 0, Integer.MAX_VALUE);
        return millis == 0 ? 0 : Math.max(MIN_HEARTBEAT_MILLIS, millis);
    }
}
