package io.millrace.protocol.aws;

import com.rabbitmq.client.Channel;
import io.millrace.server.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.sqs.SqsClient;

/** A real server for a class of tests, and the SDK's client of SQS, which checks every MD5 that it is given. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(120)
public abstract class AwsFixture {
    protected TestServer server;
    protected SqsClient sqs;
    private int names;

    @BeforeAll
    protected void startServer(@TempDir Path data) throws Exception {
        server = start(data);
        connect();
    }

    @AfterAll
    protected void stopServer() {
        sqs.close();
        server.close();
    }

    protected TestServer start(Path data) throws Exception {
        return new TestServer(data);
    }

    protected void connect() {
        sqs = AwsClients.of(SqsClient.builder(), server);
    }

    protected Channel amqp() throws Exception {
        Channel channel = server.connect().createChannel();
        channel.confirmSelect();
        return channel;
    }

    protected String newName() {
        return "name-" + ++names;
    }
}
