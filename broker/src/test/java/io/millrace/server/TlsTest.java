package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultSaslConfig;
import io.millrace.protocol.stomp.StompClient;
import io.millrace.tls.Authority;
import io.millrace.tls.PemFiles;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLSocket;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Real clients at the TLS ports of a server that demands their certificates. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TlsTest {
    private Path folder;
    private Authority authority;
    private PemFiles client;
    private TestServer server;

    @BeforeAll
    void start(@TempDir Path temporary) {
        folder = temporary;
        authority = new Authority(folder, "ca");
        client = authority.issue("guest");
        PemFiles own = authority.issue("server");
        server = new TestServer(
                folder.resolve("data"),
                "tls.certificate=" + own.certificate(),
                "tls.key=" + own.key(),
                "tls.ca=" + authority.file(),
                "tls.client-auth=required",
                "http.tls-client-auth=optional");
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void aLargeMessageComesBackOverAmqp() throws Exception {
        byte[] body = new byte[1 << 20];
        new Random(1).nextBytes(body);
        Channel channel = connect(client).createChannel();
        String queue = channel.queueDeclare().getQueue();

        channel.basicPublish("", queue, null, body);

        assertThat(channel.basicGet(queue, true).getBody()).isEqualTo(body);
    }

    @Test
    void aKafkaProducerIsSentOnToTheTlsListener() throws Exception {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                TestServer.HOST + ":" + server.kafkaPort("SSL"),
                "security.protocol",
                "SSL",
                "ssl.truststore.type",
                "PEM",
                "ssl.truststore.location",
                authority.file().toString(),
                "ssl.keystore.type",
                "PEM",
                "ssl.keystore.certificate.chain",
                Files.readString(client.certificate()),
                "ssl.keystore.key",
                Files.readString(client.key()));
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            assertThat(producer.send(new ProducerRecord<>("events", "one"))
                            .get()
                            .offset())
                    .isZero();
        }
    }

    @Test
    void aStompClientIsTheUserThatItsCertificateNames() throws Exception {
        for (String name : List.of("guest", "stranger")) {
            try (StompClient stomp = new StompClient(authority
                    .issue(name)
                    .load()
                    .getSocketFactory()
                    .createSocket(TestServer.HOST, server.stompTlsPort()))) {
                stomp.tell("CONNECT");
                stomp.tell("DISCONNECT", "receipt:bye");

                assertThat(stomp.rest()).contains(name.equals("guest") ? "receipt-id:bye" : "Access refused");
            }
        }
    }

    @Test
    void anSqsQueueHasAnHttpsUrl() throws Exception {
        String endpoint = "https://" + TestServer.HOST + ":" + server.awsTlsPort();
        HttpRequest request = HttpRequest.newBuilder(URI.create(endpoint))
                .header("content-type", "application/x-amz-json-1.0")
                .header("x-amz-target", "AmazonSQS.CreateQueue")
                .POST(HttpRequest.BodyPublishers.ofString("{\"QueueName\":\"jobs\"}"))
                .build();

        String answer = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .sslContext(client.load())
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString())
                .body();

        assertThat(answer).contains(endpoint + "/", "/jobs");
    }

    @Test
    void aClientNeedsACertificateInDateFromTheAuthority() {
        PemFiles forged = new Authority(folder.resolve("data"), "ca").issue("guest");
        List<PemFiles> unwelcome = List.of(
                authority.trusted(),
                new PemFiles(forged.certificate(), forged.key(), authority.file()),
                authority.issue("late", Authority.newKeys("EC"), Instant.now().minusSeconds(60)));

        unwelcome.forEach(files -> assertThatThrownBy(() -> connect(files)).isInstanceOf(IOException.class));
    }

    @Test
    void aClientAtTheWrongKindOfPortIsClosedAtOnce() {
        assertThatThrownBy(() -> server.connect(factory -> factory.setPort(server.amqpTlsPort())))
                .isInstanceOf(IOException.class);
        assertThatThrownBy(() -> server.connect(factory -> factory.useSslProtocol(client.load())))
                .isInstanceOf(IOException.class);
    }

    @Test
    void theCommandLineTakesAnAuthorityAndACertificate() {
        String url = server.httpsUrl();

        assertThat(Commands.run("cluster", "status", "--url", url, "--ca", authority.file())
                        .succeeded())
                .contains("leads");
        Commands.run(
                        "cluster",
                        "status",
                        "--url",
                        url,
                        "--ca",
                        authority.file(),
                        "--cert",
                        client.certificate(),
                        "--key",
                        client.key())
                .succeeded();
        PemFiles stranger = authority.issue("stranger");
        assertThat(Commands.run(
                                "cluster",
                                "status",
                                "--url",
                                url,
                                "--ca",
                                authority.file(),
                                "--cert",
                                stranger.certificate(),
                                "--key",
                                stranger.key())
                        .failed())
                .contains("refused the user that --cert names");
        assertThat(Commands.run("cluster", "status", "--url", url).failed())
                .contains("not from a trusted authority", "--ca");
        assertThat(Commands.run("cluster", "status", "--url", server.httpUrl(), "--ca", authority.file())
                        .failed())
                .contains("need a --url like https://");
    }

    @Test
    void aRenewedCertificateIsServedAndOpenConnectionsGoOn() throws Exception {
        Connection before = connect(client);
        KeyPair renewed = Authority.newKeys("EC");

        authority.issue("server", renewed, Authority.tomorrow());

        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(400))
                .until(() -> {
                    try (SSLSocket socket = (SSLSocket)
                            client.load().getSocketFactory().createSocket(TestServer.HOST, server.amqpTlsPort())) {
                        return socket.getSession()
                                .getPeerCertificates()[0]
                                .getPublicKey()
                                .equals(renewed.getPublic());
                    }
                });
        assertThat(before.createChannel().isOpen()).isTrue();
    }

    @Test
    void nodesFormAClusterOverTls() throws Exception {
        PemFiles node = authority.issue("node");
        try (LocalCluster cluster = new LocalCluster(
                folder,
                "cluster.tls.enabled=true",
                "cluster.tls.certificate=" + node.certificate(),
                "cluster.tls.key=" + node.key(),
                "cluster.tls.ca=" + authority.file())) {
            Channel channel = cluster.node(2).connect().createChannel();
            channel.queueDeclare("q", true, false, false, null);
            channel.basicPublish("", "q", null, new byte[300_000]);
            assertThat(channel.messageCount("q")).isOne();

            assertThat(cluster.node(3)
                            .connect()
                            .createChannel()
                            .basicGet("q", true)
                            .getBody())
                    .hasSize(300_000);
        }
    }

    @Test
    void aSettingThatWouldLeaveAGapIsRefused() {
        assertThat(Commands.run("config", "--set", "tls.only=true").failed()).contains("needs tls.certificate");
        assertThat(Commands.run(
                                "config",
                                "--set",
                                "tls.certificate=" + client.certificate(),
                                "--set",
                                "tls.client-auth=required")
                        .failed())
                .contains("needs tls.ca");
    }

    private Connection connect(PemFiles files) throws IOException, TimeoutException {
        return server.connect(factory -> {
            factory.setPort(server.amqpTlsPort());
            factory.useSslProtocol(files.load());
            factory.enableHostnameVerification();
            factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        });
    }
}
