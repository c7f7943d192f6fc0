package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import io.millrace.node.Authenticator;
import io.millrace.protocol.amqp091.SteppedBroker;
import io.millrace.protocol.aws.sns.WebhookSettings;
import io.millrace.protocol.shared.SteppedSocket;
import io.millrace.sim.FuzzInput;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.MethodSource;

/** Each line of an input is a letter for the protocol, an action, a space and a body. No webhook is allowed, so SNS cannot call out. */
class PortFuzzTest {
    /** Stands for the last receipt handle, shard iterator or subscription that the server gave. */
    private static final String TOKEN = "\1";

    private static final Pattern GIVEN =
            Pattern.compile("(?:ReceiptHandle|ShardIterator|SubscriptionArn)(?:\":\"|>)([\\w+/=:.-]+)");
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final ObjectMapper CBOR = new ObjectMapper(new CBORFactory());
    private static final DocumentBuilderFactory XML = DocumentBuilderFactory.newInstance();

    private static SteppedBroker broker;
    private static AwsServer server;

    @BeforeAll
    static void start(@TempDir Path folder) {
        broker = new SteppedBroker(folder);
        broker.pass(Duration.ofDays(1));
        Duration timeout = Duration.ofSeconds(10);
        server = new AwsServer(
                new AwsSettings("/", true, "0", "r", 100, timeout, new WebhookSettings(List.of(), timeout)),
                broker.node(),
                Authenticator.only("guest", "guest"),
                ImmediateEventExecutor.INSTANCE);
    }

    @AfterAll
    static void stop() {
        server.closeConnections(Duration.ZERO);
        broker.close();
    }

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void anyRequestGetsAWellFormedAnswerThatBlamesNoServer(byte[] input) throws Exception {
        String token = "";
        for (String line : new String(FuzzInput.bytes(input), ISO_8859_1).split("\n", -1)) {
            String[] parts = line.replace(TOKEN, token).split(" ", 2);
            if (parts.length == 2 && parts[0].matches("[JQNKC]\\w+")) {
                String answer = ask(parts[0].charAt(0), parts[0].substring(1), parts[1]);
                Matcher given = GIVEN.matcher(answer);
                token = given.find() ? given.group(1) : token;
            }
        }
    }

    static Stream<byte[]> seeds() throws IOException {
        String record = new String(
                CBOR.writeValueAsBytes(
                        new TreeMap<>(Map.of("StreamName", "s", "PartitionKey", "k", "Data", new byte[] {7}))),
                ISO_8859_1);
        return Stream.of("""
                        JCreateQueue {"QueueName":"d","tags":{"a":"b"},"Attributes":{"RedriveAllowPolicy":"{\\"redrivePermission\\":\\"allowAll\\"}"}}
                        JCreateQueue {"QueueName":"q","Attributes":{"RedrivePolicy":"{\\"deadLetterTargetArn\\":\\"arn:aws:sqs:r:0:d\\",\\"maxReceiveCount\\":1}"}}
                        JSendMessage {"QueueUrl":"/0/q","MessageBody":"b","DelaySeconds":0,"MessageAttributes":{"n":{"DataType":"Number","StringValue":"1e2"}}}
                        JReceiveMessage {"QueueUrl":"/0/q","AttributeNames":["All"],"MessageAttributeNames":[".*"],"WaitTimeSeconds":1}
                        JChangeMessageVisibility {"QueueUrl":"/0/q","ReceiptHandle":"\1","VisibilityTimeout":0}
                        JStartMessageMoveTask {"SourceArn":"arn:aws:sqs:r:0:d","MaxNumberOfMessagesPerSecond":5}
                        JListQueues {"QueueNamePrefix":"","MaxResults":1,"NextToken":"ZA"}
                        """, """
                        QCreateQueue QueueName=f.fifo&Attribute.1.Name=FifoQueue&Attribute.1.Value=true&Tag.1.Key=%3C&Tag.1.Value=%0D
                        QSendMessageBatch QueueUrl=/0/f.fifo&SendMessageBatchRequestEntry.1.Id=a&SendMessageBatchRequestEntry.1.MessageBody=%26\
                        &SendMessageBatchRequestEntry.1.MessageGroupId=g&SendMessageBatchRequestEntry.1.MessageDeduplicationId=d
                        QReceiveMessage QueueUrl=/0/f.fifo&AttributeName.1=All&ReceiveRequestAttemptId=r&MaxNumberOfMessages=2
                        QDeleteMessage QueueUrl=/0/f.fifo&ReceiptHandle=\1
                        QAddPermission QueueUrl=/0/f.fifo&Label=l&AWSAccountId.1=000000000000&ActionName.1=SendMessage
                        QSetQueueAttributes QueueUrl=/0/f.fifo&Attribute.Name=Policy&Attribute.Value={"Statement":[]}
                        QGetQueueAttributes QueueUrl=/0/f.fifo&AttributeName.1=All
                        QDeleteQueue QueueUrl=/0/f.fifo
                        """, """
                        QCreateQueue QueueName=n
                        NCreateTopic Name=t&Attributes.entry.1.key=DisplayName&Attributes.entry.1.value=d&Tags.member.1.Key=a&Tags.member.1.Value=b
                        NSubscribe TopicArn=arn:aws:sns:r:0:t&Protocol=sqs&Endpoint=arn:aws:sqs:r:0:n
                        NSetSubscriptionAttributes SubscriptionArn=\1&AttributeName=FilterPolicy&AttributeValue={"n":[{"numeric":[">",1]},"a"]}
                        NPublish TopicArn=arn:aws:sns:r:0:t&Subject=s&MessageStructure=json&Message={"default":"d","sqs":"s"}\
                        &MessageAttributes.entry.1.Name=n&MessageAttributes.entry.1.Value.DataType=Number&MessageAttributes.entry.1.Value.StringValue=2
                        NGetSubscriptionAttributes SubscriptionArn=\1
                        NListSubscriptionsByTopic TopicArn=arn:aws:sns:r:0:t&NextToken=dDo=
                        NUnsubscribe SubscriptionArn=\1
                        QPurgeQueue QueueUrl=n
                        """, """
                        NCreateTopic Name=t
                        NAddPermission TopicArn=arn:aws:sns:r:0:t&Label=l&AWSAccountId.member.1=0&ActionName.member.1=Publish
                        NRemovePermission TopicArn=arn:aws:sns:r:0:t&Label=l
                        NSetTopicAttributes TopicArn=arn:aws:sns:r:0:t&AttributeName=DeliveryPolicy&AttributeValue={"http":{"defaultHealthyRetryPolicy":{"numRetries":1}}}
                        NSetTopicAttributes TopicArn=arn:aws:sns:r:0:t&AttributeName=MaximumMessageSize&AttributeValue=1024
                        NGetTopicAttributes TopicArn=arn:aws:sns:r:0:t
                        NTagResource ResourceArn=arn:aws:sns:r:0:t&Tags.member.1.Key=k&Tags.member.1.Value=v
                        NUntagResource ResourceArn=arn:aws:sns:r:0:t&TagKeys.member.1=k
                        NListTagsForResource ResourceArn=arn:aws:sns:r:0:t
                        NSubscribe TopicArn=arn:aws:sns:r:0:t&Protocol=https&Endpoint=https://u:p@hook.invalid:1/a
                        NConfirmSubscription TopicArn=arn:aws:sns:r:0:t&Token=0
                        NListTopics NextToken=
                        NDeleteTopic TopicArn=arn:aws:sns:r:0:t
                        """, """
                        NCreateTopic Name=t.fifo&Attributes.entry.1.key=FifoTopic&Attributes.entry.1.value=true
                        NSubscribe TopicArn=arn:aws:sns:r:0:t.fifo&Protocol=sqs&Endpoint=http://h/0/absent&Attributes.entry.1.key=RedrivePolicy\
                        &Attributes.entry.1.value={"deadLetterTargetArn":"arn:aws:sqs:r:0:n"}&Attributes.entry.2.key=RawMessageDelivery&Attributes.entry.2.value=true
                        NPublishBatch TopicArn=arn:aws:sns:r:0:t.fifo&PublishBatchRequestEntries.member.1.Id=a&PublishBatchRequestEntries.member.1.Message=m\
                        &PublishBatchRequestEntries.member.1.MessageGroupId=g&PublishBatchRequestEntries.member.1.MessageDeduplicationId=d
                        NListSubscriptions NextToken=
                        NDeleteTopic TopicArn=arn:aws:sns:r:0:t.fifo
                        """, """
                        KCreateStream {"StreamName":"s","ShardCount":2,"Tags":{"a":"b"}}
                        KPutRecords {"StreamName":"s","Records":[{"PartitionKey":"k","ExplicitHashKey":"1","Data":"AA=="}]}
                        KGetShardIterator {"StreamName":"s","ShardId":"shardId-000000000000","ShardIteratorType":"AT_TIMESTAMP","Timestamp":1.5}
                        KGetRecords {"ShardIterator":"\1","Limit":1}
                        KGetShardIterator {"StreamName":"s","ShardId":"shardId-000000000000","ShardIteratorType":"AFTER_SEQUENCE_NUMBER","StartingSequenceNumber":"1"}
                        KListShards {"StreamARN":"arn:aws:kinesis:r:0:stream/s","MaxResults":1,"ShardFilter":{"Type":"AT_LATEST"}}
                        KDescribeStream {"StreamName":"s","ExclusiveStartShardId":"shardId-000000000000"}
                        CPutRecord\s""" + record).map(text -> text.getBytes(ISO_8859_1));
    }

    private static String ask(char protocol, String action, String body) throws Exception {
        String start = switch (protocol) {
            case 'Q' -> "POST /?Version=2012-11-05&Action=" + action + " HTTP/1.1";
            case 'N' -> "POST /?Version=2010-03-31&Action=" + action + " HTTP/1.1";
            case 'J' -> "POST / HTTP/1.1\r\nX-Amz-Target: AmazonSQS." + action;
            default ->
                "POST / HTTP/1.1\r\nX-Amz-Target: Kinesis_20131202." + action + "\r\nContent-Type: "
                        + (protocol == 'C' ? JsonCodec.CBOR : JsonCodec.JSON_1_1);
        };
        String request = start + "\r\nHost: localhost\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        try (SteppedSocket socket = new SteppedSocket(broker, server::accept)) {
            byte[] answer = socket.exchange(request.getBytes(ISO_8859_1));
            if (answer.length == 0) {
                broker.pass(Duration.ofSeconds(21));
                answer = socket.exchange(new byte[0]);
            }
            String text = new String(answer, ISO_8859_1);
            assertThat(text).matches("(?s)HTTP/1.1 [24].*");
            InputStream content = new ByteArrayInputStream(answer, text.indexOf("\r\n\r\n") + 4, answer.length);
            assertThat(
                            (protocol == 'Q' || protocol == 'N')
                                    ? XML.newDocumentBuilder().parse(content).hasChildNodes()
                                    : (protocol == 'C' ? CBOR : JSON)
                                            .readTree(content)
                                            .isObject())
                    .isTrue();
            return text;
        }
    }
}
