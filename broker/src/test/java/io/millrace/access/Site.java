package io.millrace.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.amqp.Environment;
import com.rabbitmq.client.amqp.impl.AmqpEnvironmentBuilder;
import io.millrace.protocol.aws.AwsClients;
import io.millrace.protocol.aws.RawHttp;
import io.millrace.protocol.stomp.StompClient;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.ConnectionOptions;
import org.apache.qpid.protonj2.client.exceptions.ClientException;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;

/** A server with an administrator and no guest, and the ways to log in to it. */
final class Site implements AutoCloseable {
    /** The name is also the id of the user's access key, and the password its secret. */
    record Login(String user, String password) {
        static Login of(String user) {
            return new Login(user, "the password of " + user);
        }

        String header() {
            return "Authorization: Basic "
                    + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        }
    }

    static final Login ROOT = Login.of("root");

    final TestServer server;
    private final Client qpid = Client.create();
    private final Environment rabbit = new AmqpEnvironmentBuilder().build();

    Site(Path data, String... settings) throws IOException {
        Stream<String> own = Stream.of(
                "admin.user=" + ROOT.user(),
                "admin.password=" + ROOT.password(),
                "kafka.auto.create.topics.enable=false",
                "kafka.group.share.heartbeat.interval.ms=50",
                "kafka.group.initial.rebalance.delay.ms=0");
        server = new TestServer(data, Stream.concat(own, Stream.of(settings)).toArray(String[]::new));
        addKey(ROOT);
    }

    /** With every right in the default virtual host. */
    Login addUser(String name, String tags) throws IOException {
        Login login = Login.of(name);
        administer("PUT users/" + name, "{'password':'" + login.password() + "','tags':'" + tags + "'}");
        permit(login, ".*", ".*", ".*");
        addKey(login);
        return login;
    }

    void permit(Login login, String configure, String write, String read) throws IOException {
        administer(
                "PUT permissions/%2F/" + login.user(),
                "{'configure':'" + configure + "','write':'" + write + "','read':'" + read + "'}");
    }

    String administer(String request, String body) throws IOException {
        RawHttp.Response answer = http(request, body, ROOT.header());
        assertThat(answer.status()).as("%s: %s", request, answer.body()).isLessThan(300);
        return answer.body();
    }

    /** The request is a method and a path below {@code /api}. In the body, single quotes stand for double ones. */
    RawHttp.Response http(String request, String body, String... headers) throws IOException {
        try (RawHttp http = new RawHttp(URI.create(server.httpUrl()).getPort())) {
            return http.exchange(RawHttp.post("/", body.replace('\'', '"'), headers)
                    .replace("POST / ", request.replace(" ", " /api/") + " "));
        }
    }

    Connection amqp091(Login login) throws IOException, TimeoutException {
        return server.connect(factory -> {
            factory.setUsername(login.user());
            factory.setPassword(login.password());
        });
    }

    org.apache.qpid.protonj2.client.Connection amqp10(Login login) throws ClientException {
        return qpid.connect(
                TestServer.HOST,
                server.port(),
                new ConnectionOptions().user(login.user()).password(login.password()));
    }

    /** RabbitMQ's client of AMQP 1.0. */
    com.rabbitmq.client.amqp.Connection rabbit(Login login) {
        return rabbit.connectionBuilder()
                .host(TestServer.HOST)
                .port(server.port())
                .username(login.user())
                .password(login.password())
                .recovery()
                .activated(false)
                .connectionBuilder()
                .build();
    }

    StompClient stomp(Login login) throws IOException {
        return StompClient.connect(server.stompPort(), "login:" + login.user(), "passcode:" + login.password());
    }

    /** The settings of a client. */
    Map<String, Object> kafka(Login login, String mechanism) {
        Class<?> module = mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
        return new HashMap<>(Map.of(
                "bootstrap.servers",
                TestServer.HOST + ":" + server.kafkaPort(),
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                mechanism,
                "sasl.jaas.config",
                module.getName() + " required username='" + login.user() + "' password='" + login.password() + "';",
                "retry.backoff.ms",
                5,
                "enable.metrics.push",
                false,
                "metric.reporters",
                ""));
    }

    <B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>, C> C aws(B builder, Login login) {
        return AwsClients.of(builder, server.awsPort(), login.user(), login.password());
    }

    @Override
    public void close() {
        qpid.close();
        rabbit.close();
        server.close();
    }

    private void addKey(Login login) throws IOException {
        administer(
                "POST users/" + login.user() + "/access-keys",
                "{'id':'" + login.user() + "','secret':'" + login.password() + "'}");
    }
}
