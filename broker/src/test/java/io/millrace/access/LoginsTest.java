package io.millrace.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.millrace.access.Site.Login;
import io.millrace.engine.command.access.ClientDetails;
import io.millrace.node.Authenticator;
import io.millrace.node.Peers;
import io.millrace.node.access.Browsers;
import io.millrace.node.access.LoginSettings;
import io.millrace.protocol.aws.RawHttp;
import io.millrace.protocol.stomp.StompClient;
import io.millrace.server.TestServer;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.errors.ClusterAuthorizationException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.qpid.protonj2.client.Receiver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sts.StsClient;

/** Who gets in, on each protocol, and who is put out. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LoginsTest {
    /** It throws unless the login gets into the default virtual host. */
    private interface Entry {
        void make(Login login) throws Exception;
    }

    private record Door(String name, String refusal, Entry entry) {
        @Override
        public String toString() {
            return name;
        }
    }

    private Site site;
    private int users;

    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        site = new Site(data, "express=true");
    }

    @AfterAll
    void stop() {
        site.close();
    }

    Stream<Door> doors() {
        return Stream.of(
                new Door(
                        "AMQP 0-9-1",
                        "ACCESS_REFUSED",
                        login -> site.amqp091(login).close()),
                new Door(
                        "AMQP 1.0",
                        "SecuritySasl",
                        login -> site.amqp10(login)
                                .openSession()
                                .openFuture()
                                .get()
                                .connection()
                                .close()),
                new Door("STOMP", "Access refused", login -> site.stomp(login).close()),
                kafka("PLAIN"),
                kafka("SCRAM-SHA-256"),
                kafka("SCRAM-SHA-512"),
                new Door("AWS", "Status Code: 403", login -> {
                    try (SqsClient sqs = site.aws(SqsClient.builder(), login)) {
                        sqs.listQueues();
                    }
                }),
                new Door(
                        "HTTP",
                        "401",
                        login -> assertThat(site.http("GET aliveness-test/%2F", "", login.header())
                                        .status())
                                .isEqualTo(200)));
    }

    @ParameterizedTest
    @MethodSource("doors")
    void onlyAUserWithTheRightSecretGetsIn(Door door) throws Exception {
        Login login = site.addUser("user" + ++users, "management");
        Login stranger = Login.of("stranger" + users);

        door.entry().make(login);

        for (Login wrong : List.of(new Login(login.user(), "wrong"), stranger, new Login("guest", "guest"))) {
            assertThatThrownBy(() -> door.entry().make(wrong)).hasStackTraceContaining(door.refusal());
        }
        awaitNotes("failed to log in as '" + login.user() + "'", "failed to log in as '" + stranger.user() + "'");
        site.administer("DELETE permissions/%2F/" + login.user(), "");
        assertThatThrownBy(() -> door.entry().make(login));
    }

    @Test
    void aClientWithoutCredentialsGetsNowhere() throws Exception {
        assertThatThrownBy(() -> StompClient.connect(site.server.stompPort())).hasMessageContaining("Access refused");
        try (var aws = new RawHttp(site.server)) {
            assertThat(aws.json("ListQueues", "{}").body()).contains("MissingAuthenticationToken");
        }
        try (var kafka = new Socket(TestServer.address(), site.server.kafkaPort())) {
            kafka.setSoTimeout(30_000);
            // Metadata, version 1, for all topics.
            kafka.getOutputStream().write(HexFormat.of().parseHex("0000000e00030001000000010000ffffffff"));
            assertThat(kafka.getInputStream().read()).isNegative();
        }
    }

    @Test
    void guestsPasswordCountsOnlyFromThisMachine() {
        Authenticator logins =
                new Authenticator(new LoginSettings("guest", "guest", false, 1, new Browsers(List.of())));
        ClientDetails near = Peers.details("test", new InetSocketAddress(TestServer.address(), 1), null);
        ClientDetails far = Peers.details("test", new InetSocketAddress("192.0.2.1", 1), null);

        assertThat(logins.guest(near)).isCompleted();
        assertThat(logins.guest(far)).isCompletedExceptionally();
        assertThat(logins.password("guest", "guest", far)).isCompletedExceptionally();
    }

    @Test
    void aSignatureCoversTheBodyTheActionAndTheTime() throws Exception {
        String request = signed(Duration.ZERO);

        try (RawHttp aws = new RawHttp(site.server)) {
            assertThat(aws.exchange(request).status()).isEqualTo(200);
            assertThat(aws.exchange(request.replace("{}", "[]")).body()).contains("SignatureDoesNotMatch");
            assertThat(aws.exchange(request.replace("ListQueues", "PurgeQueue")).body())
                    .contains("SignatureDoesNotMatch");
            assertThat(aws.exchange(signed(Duration.ofMinutes(-20))).body()).contains("RequestExpired");
            assertThat(aws.exchange(signed(Duration.ofMinutes(20))).body()).contains("RequestExpired");
        }
    }

    @Test
    void stsNamesTheOwnerOfTheKey() throws Exception {
        try (StsClient sts = site.aws(StsClient.builder(), site.addUser("signer", ""))) {
            assertThat(sts.getCallerIdentity().arn()).isEqualTo("arn:aws:iam::123456789012:user/signer");
        }
    }

    @Test
    void aConfirmationLinkWithAWrongTokenTakesNoConnectionAndLearnsOfNoTopic() throws Exception {
        site.administer("PUT exchanges/%2F/present", "{'type':'fanout'}");
        try (RawHttp aws = new RawHttp(site.server)) {
            for (String topic : List.of("present", "absent")) {
                String link =
                        "/?Action=ConfirmSubscription&Token=stale&TopicArn=arn:aws:sns:us-east-1:123456789012:" + topic;
                assertThat(aws.exchange("GET " + link + " HTTP/1.1\r\n\r\n").body())
                        .contains("Invalid parameter: Token");
            }
            assertThat(site.administer("GET connections", "")).doesNotContain("\"user\":\"\"");
        }
    }

    @Test
    void usersAndTheirKeysOutlastARestart(@TempDir Path data) throws Exception {
        try (Site other = new Site(data)) {
            Login login = other.addUser("stayer", "");

            other.server.restart();

            assertThat(other.amqp091(login).isOpen()).isTrue();
            try (SqsClient sqs = other.aws(SqsClient.builder(), login)) {
                assertThat(sqs.listQueues().queueUrls()).isEmpty();
            }
        }
    }

    @Test
    void aNewPasswordReplacesOneThatWasUsedJustNow() throws Exception {
        Login old = site.addUser("changer", "");
        Connection open = site.amqp091(old);

        site.administer("PUT users/changer", "{'password':'new'}");

        assertThatThrownBy(() -> site.amqp091(old)).hasMessageContaining("ACCESS_REFUSED");
        assertThatThrownBy(() -> kafka("SCRAM-SHA-256").entry().make(old))
                .hasCauseInstanceOf(SaslAuthenticationException.class);
        site.amqp091(new Login("changer", "new")).close();
        assertThat(open.createChannel().isOpen()).isTrue();
    }

    @Test
    void aLargeBodyIsNotAwaitedFromAStrangerToTheAwsPort() throws Exception {
        Map<String, String> refusals = Map.of(
                RawHttp.jsonRequest("ListQueues", "{}"), "MissingAuthenticationToken",
                signed(Duration.ZERO).replace("Credential=root", "Credential=other"), "UnrecognizedClient",
                signed(Duration.ofHours(-1)), "RequestExpired");
        for (var refusal : refusals.entrySet()) {
            try (RawHttp http = new RawHttp(site.server)) {
                String begun = refusal.getKey().replace("Content-Length: 2", "Content-Length: 4000000");

                assertThat(http.exchange(begun).body()).contains(refusal.getValue());
                assertThat(http.isClosedByServer()).isTrue();
            }
        }
        try (SqsClient sqs = site.aws(SqsClient.builder(), Site.ROOT)) {
            String url = sqs.createQueue(r -> r.queueName("large")).queueUrl();
            assertThat(sqs.sendMessage(r -> r.queueUrl(url).messageBody("x".repeat(1 << 20)))
                            .messageId())
                    .isNotEmpty();
        }
    }

    @Test
    void onlyAnAdministratorSetsScramCredentialsThroughKafka() throws Exception {
        Login login = site.addUser("scrammed", "management");
        var change = new UserScramCredentialUpsertion(
                login.user(), new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4_096), "another");
        try (Admin own = Admin.create(site.kafka(login, "PLAIN"));
                Admin root = Admin.create(site.kafka(Site.ROOT, "SCRAM-SHA-512"))) {
            assertThatThrownBy(() ->
                            own.alterUserScramCredentials(List.of(change)).all().get())
                    .hasCauseInstanceOf(ClusterAuthorizationException.class);
            root.alterUserScramCredentials(List.of(change)).all().get();
        }
        kafka("SCRAM-SHA-256").entry().make(new Login(login.user(), "another"));
    }

    @Test
    void removingAUserEndsThatUsersConnectionsOnEveryProtocol() throws Exception {
        Login login = site.addUser("leaver", "");
        Channel stays = site.amqp091(Site.ROOT).createChannel();
        stays.queueDeclare("idle", true, false, false, null);
        CompletableFuture<Exception> amqp091 = new CompletableFuture<>();
        site.amqp091(login).addShutdownListener(amqp091::complete);
        Receiver amqp10 =
                site.amqp10(login).openReceiver("/queues/idle").openFuture().get();
        try (StompClient stomp = site.stomp(login);
                Admin kafka = Admin.create(site.kafka(login, "PLAIN"));
                SqsClient sqs = site.aws(SqsClient.builder(), login)) {
            kafka.listTopics().names().get();
            var poll = CompletableFuture.runAsync(() -> sqs.receiveMessage(
                    r -> r.queueUrl("http://localhost/123456789012/idle").waitTimeSeconds(20)));
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> connectionsOf(login).contains("AWS"));

            site.administer("DELETE users/leaver", "");

            assertThat(amqp091.get(20, TimeUnit.SECONDS)).hasMessageContaining("user 'leaver' is deleted");
            assertThatThrownBy(() -> amqp10.receive(20, TimeUnit.SECONDS)).hasMessageContaining("is deleted");
            assertThat(stomp.rest()).contains("is deleted");
            assertThatThrownBy(poll::get).hasMessageContaining("Status Code");
            await().pollDelay(Duration.ZERO)
                    .untilAsserted(() -> assertThatThrownBy(
                                    () -> kafka.listTopics().names().get())
                            .hasCauseInstanceOf(SaslAuthenticationException.class));
        }
        assertThat(stays.messageCount("idle")).isZero();
        awaitNotes("deleted user 'leaver'");
    }

    @Test
    void aUsersLimitsCountAcrossProtocols() throws Exception {
        Login login = site.addUser("limited", "");
        site.administer("PUT user-limits/limited/max-queues", "{'value':1}");
        site.administer("PUT user-limits/limited/max-channels", "{'value':1}");
        site.administer("PUT user-limits/limited/max-connections", "{'value':1}");
        Connection only = site.amqp091(login);
        only.createChannel().queueDeclare("first", true, false, false, null);

        assertThatThrownBy(() -> site.amqp091(login)).hasStackTraceContaining("connection limit (1)");
        assertThatThrownBy(() -> site.stomp(login)).hasMessageContaining("connection limit (1)");
        assertThatThrownBy(() -> site.amqp10(login).openSession().openFuture().get())
                .hasStackTraceContaining("connection limit (1)");
        try (SqsClient sqs = site.aws(SqsClient.builder(), login);
                Admin kafka = Admin.create(site.kafka(login, "PLAIN"))) {
            assertThatThrownBy(sqs::listQueues).hasMessageContaining("connection limit (1)");
            site.administer("DELETE user-limits/limited/max-connections", "");
            assertThatThrownBy(() -> sqs.createQueue(r -> r.queueName("second")))
                    .hasMessageContaining("queue limit");
            assertThatThrownBy(() -> kafka.createTopics(List.of(new NewTopic("second", 1, (short) 1)))
                            .all()
                            .get())
                    .hasMessageContaining("queue limit");
        }
        assertThatThrownBy(only::createChannel).hasStackTraceContaining("channel limit (1)");
    }

    @Test
    void aVirtualHostHasLimitsAndEndsItsConnectionsWhenRemoved() throws Exception {
        site.administer("PUT vhosts/small", "{}");
        site.administer("PUT vhost-limits/small/max-connections", "{'value':1}");
        site.administer("PUT vhost-limits/small/max-queues", "{'value':0}");
        String[] headers = {"host:small", "login:root", "passcode:" + Site.ROOT.password()};

        try (StompClient only = StompClient.connect(site.server.stompPort(), headers)) {
            assertThatThrownBy(() -> StompClient.connect(site.server.stompPort(), headers))
                    .hasMessageContaining("connection limit (1)");
            assertThat(site.http("PUT queues/small/q", "{'durable':true}", Site.ROOT.header())
                            .body())
                    .contains("queue limit");
            site.administer("DELETE vhosts/small", "");
            assertThat(only.rest()).contains("vhost 'small' is deleted");
        }
    }

    /** A request that the SDK has signed by a clock that is so far off. */
    private static String signed(Duration skew) {
        SdkHttpRequest head = SdkHttpRequest.builder()
                .method(SdkHttpMethod.POST)
                .uri(URI.create("http://localhost/"))
                .putHeader("X-Amz-Target", "AmazonSQS.ListQueues")
                .build();
        String[] headers = AwsV4HttpSigner.create()
                .sign(r -> r.identity(AwsBasicCredentials.create(Site.ROOT.user(), Site.ROOT.password()))
                        .request(head)
                        .payload(ContentStreamProvider.fromUtf8String("{}"))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "sqs")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "eu-west-1")
                        .putProperty(AwsV4HttpSigner.SIGNING_CLOCK, Clock.offset(Clock.systemUTC(), skew)))
                .request()
                .headers()
                .entrySet()
                .stream()
                .map(header -> header.getKey() + ": " + header.getValue().get(0))
                .toArray(String[]::new);
        return RawHttp.post("/", "{}", headers);
    }

    private Door kafka(String mechanism) {
        return new Door("Kafka " + mechanism, "SaslAuthenticationException", login -> {
            try (Admin admin = Admin.create(site.kafka(login, mechanism))) {
                admin.describeCluster().clusterId().get();
            }
        });
    }

    private String connectionsOf(Login login) throws Exception {
        return site.administer("GET connections/username/" + login.user(), "");
    }

    private void awaitNotes(String... notes) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(
                        () -> assertThat(site.administer("GET activity", "")).contains(notes));
    }
}
