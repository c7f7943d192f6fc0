package io.millrace.protocol.aws;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.protocol.aws.RawHttp.Response;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.services.sts.StsClient;

/** HTTP, the Query protocol, the settings, and bad input. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PortTest {
    private static final String ACCOUNT = "000000000007";

    private TestServer server;
    private RawHttp http;

    @BeforeAll
    void start(@TempDir Path data) {
        server = new TestServer(data, "aws.account=" + ACCOUNT, "aws.region=cn-north-1");
    }

    @BeforeEach
    void connect() throws IOException {
        http = new RawHttp(server);
    }

    @AfterEach
    void disconnect() throws IOException {
        http.close();
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void theCallerIsTheRootOfTheAccount() {
        try (StsClient sts = AwsClients.of(StsClient.builder(), server)) {
            assertThat(sts.getCallerIdentity().account()).isEqualTo(ACCOUNT);
            assertThat(sts.getCallerIdentity().arn()).isEqualTo("arn:aws-cn:iam::" + ACCOUNT + ":root");
        }
    }

    @Test
    void aUrlFollowsTheHostAndAnArnTheSettings() throws Exception {
        String create = "Action=CreateQueue&QueueName=named";

        Response plain = http.exchange(RawHttp.post("/", create, "Host: queues.test:81"));
        Response proxied = http.exchange(RawHttp.post("/", create, "Host: queues.test", "X-Forwarded-Proto: https"));
        Response odd = http.exchange(RawHttp.post("/", create, "Host: <a>"));

        String path = "/" + ACCOUNT + "/named";
        assertThat(plain.xml("QueueUrl")).containsExactly("http://queues.test:81" + path);
        assertThat(proxied.xml("QueueUrl")).containsExactly("https://queues.test" + path);
        assertThat(odd.xml("QueueUrl")).containsExactly("http://" + TestServer.HOST + ":" + server.awsPort() + path);
        assertThat(http.query(path, "Action=GetQueueAttributes", "AttributeName.1=QueueArn")
                        .xml("Value"))
                .containsExactly("arn:aws-cn:sqs:cn-north-1:" + ACCOUNT + ":named");
        assertThat(http.query("/123456789012/named", "Action=PurgeQueue").xml("Code"))
                .containsExactly("AWS.SimpleQueueService.NonExistentQueue");
    }

    @Test
    void textStaysTextInXmlOnAQueuesOwnPath() throws Exception {
        String text = "</Body><Body>&amp; ]]> \r\n\"ü\uD83D\uDE00";
        String path = create("xml");
        String entry = "SendMessageBatchRequestEntry.1.";

        Response sent = http.query(
                path,
                "Action=SendMessageBatch",
                entry + "Id=a",
                entry + "MessageBody=" + text,
                entry + "MessageAttribute.1.Name=n",
                entry + "MessageAttribute.1.Value.DataType=String.<x>",
                entry + "MessageAttribute.1.Value.StringValue=" + text);
        Response received =
                http.exchange("GET " + path + "?Action=ReceiveMessage&MessageAttributeName.1=All HTTP/1.1\r\n\r\n");

        assertThat(received.xml("Body")).containsExactly(text);
        assertThat(received.xml("StringValue")).containsExactly(text);
        assertThat(received.xml("DataType")).containsExactly("String.<x>");
        assertThat(received.xml("MD5OfMessageAttributes")).hasSize(1).isEqualTo(sent.xml("MD5OfMessageAttributes"));
        assertThat(http.query(path, "Action=DeleteMessage", "ReceiptHandle=<a>\0")
                        .xml("Message"))
                .singleElement()
                .asString()
                .contains("<a>\uFFFD");
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws Exception {
        String path = create("pipelined");

        http.send(RawHttp.post(path, "Action=SendMessage&MessageBody=m")
                + RawHttp.post(path, "Action=Unknown")
                + RawHttp.post(path, "Action=ReceiveMessage"));

        assertThat(http.read().xml("MessageId")).hasSize(1);
        assertThat(http.read().xml("Code")).containsExactly("InvalidAction");
        assertThat(http.read().xml("Body")).containsExactly("m");
    }

    @Test
    void aBodyMayBeAnnouncedAndComeInChunks() throws Exception {
        String head = "POST / HTTP/1.1\r\nExpect: 100-continue\r\nTransfer-Encoding: chunked\r\n\r\n";

        assertThat(http.exchange(head).status()).isEqualTo(100);
        assertThat(http.exchange("7\r\nAction=\r\n11\r\nGetCallerIdentity\r\n0\r\n\r\n")
                        .xml("Account"))
                .containsExactly(ACCOUNT);
    }

    List<Arguments> badRequests() {
        String send = "{\"QueueUrl\":\"bad\",";
        return List.of(
                Arguments.of(RawHttp.jsonRequest("ListQueues", "{\"a\":"), 400, "SerializationException"),
                Arguments.of(RawHttp.jsonRequest("ListQueues", "{\"a\":[1,"), 400, "SerializationException"),
                Arguments.of(RawHttp.jsonRequest("ListQueues", "[]"), 400, "SerializationException"),
                Arguments.of(RawHttp.jsonRequest("ListQueues", "{\"a\":" + "[".repeat(100_000)), 400, "nest 16 deep"),
                Arguments.of(
                        RawHttp.jsonRequest("ListQueues", "{\"a\":[" + "1,".repeat(100_000) + "1]}"),
                        400,
                        "20000 tokens"),
                Arguments.of(RawHttp.jsonRequest("ListQueues", "{\"MaxResults\":1e999}"), 400, "whole number"),
                Arguments.of(RawHttp.jsonRequest("ListQueues", "{\"NextToken\":\"?\"}"), 400, "NextToken"),
                Arguments.of(RawHttp.jsonRequest("Explode", "{}"), 400, "InvalidAction"),
                Arguments.of(RawHttp.jsonRequest("SendMessage", "{}"), 400, "parameter QueueUrl"),
                Arguments.of(RawHttp.jsonRequest("SendMessage", "{\"QueueUrl\":\"%zz\"}"), 400, "QueueDoesNotExist"),
                Arguments.of(RawHttp.jsonRequest("SendMessage", send + "\"MessageBody\":{}}"), 400, "a single value"),
                Arguments.of(
                        RawHttp.jsonRequest("SendMessage", send + "\"MessageBody\":\"\\ud800\"}"),
                        400,
                        "InvalidMessageContents"),
                Arguments.of(RawHttp.jsonRequest("SendMessageBatch", send + "\"Entries\":7}"), 400, "a list"),
                Arguments.of(
                        RawHttp.jsonRequest(
                                "DeleteMessage", send + "\"ReceiptHandle\":\"" + "A".repeat(1 << 20) + "\"}"),
                        404,
                        "ReceiptHandleIsInvalid"),
                Arguments.of(RawHttp.post("/", ""), 400, "MissingAction"),
                Arguments.of(RawHttp.post("/", "Action=%zz"), 400, "MalformedQueryString"),
                Arguments.of(RawHttp.post("/", "a" + ".a".repeat(100_000) + "=1"), 400, "16 parts"),
                Arguments.of(RawHttp.post("/", "a=1&".repeat(100_000)), 400, "5000 parameters"),
                Arguments.of(
                        RawHttp.post("/bad", "Action=DeleteQueue", "Origin: http://page.test"), 403, "AccessDenied"),
                Arguments.of("PUT / HTTP/1.1\r\n\r\n", 405, "MethodNotAllowed"));
    }

    @ParameterizedTest(name = "{index}: {2}")
    @MethodSource("badRequests")
    void aBadRequestIsNamedAndItsConnectionGoesOn(String request, int status, String words) throws Exception {
        String path = create("bad");

        Response response = http.exchange(request);

        assertThat(response.status()).isEqualTo(status);
        assertThat(response.body()).contains(words).hasSizeLessThan(4_000);
        assertThat(http.query(path, "Action=GetQueueAttributes", "AttributeName.1=ApproximateNumberOfMessages")
                        .xml("Value"))
                .containsExactly("0");
    }

    List<Arguments> badFramings() {
        return List.of(
                Arguments.of("POST / HTTP/1.1\r\nContent-Length: 99999999999999\r\n\r\n", 413),
                Arguments.of("POST / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 400),
                Arguments.of(
                        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n500000\r\n" + "x".repeat(0x500000), 413),
                Arguments.of("GET /" + "x".repeat(40_000), 414),
                Arguments.of("GET / HTTP/1.1\r\nA: " + "x".repeat(40_000), 431),
                Arguments.of("not http\r\n\r\n", 400));
    }

    @ParameterizedTest(name = "{index}: {1}")
    @MethodSource("badFramings")
    void aRequestThatCannotBeReadEndsItsConnection(String request, int status) throws Exception {
        assertThat(http.exchange(request).status()).isEqualTo(status);
        assertThat(http.isClosedByServer()).isTrue();
    }

    @Test
    void aSlowSenderIsCutOff(@TempDir Path data) throws Exception {
        try (TestServer impatient = new TestServer(data, "aws.request-timeout=100ms");
                RawHttp inHead = new RawHttp(impatient);
                RawHttp inBody = new RawHttp(impatient)) {
            inHead.send("POST / HT");
            inBody.send("POST / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\nAction");

            for (RawHttp slow : List.of(inHead, inBody)) {
                assertThat(slow.read().status()).isEqualTo(408);
                assertThat(slow.isClosedByServer()).isTrue();
            }
        }
    }

    private String create(String name) throws Exception {
        return URI.create(http.query("/", "Action=CreateQueue", "QueueName=" + name)
                        .xml("QueueUrl")
                        .get(0))
                .getPath();
    }
}
