package io.millrace.protocol.aws.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.sqs.model.ListQueuesResponse;

class QueuesTest extends SqsFixture {
    @Test
    void aNewQueueHasTheDefaultsOfAws() {
        String url = queue();

        assertThat(attributes(url))
                .containsAllEntriesOf(Map.of(
                        "QueueArn", arnOf(url),
                        "VisibilityTimeout", "30",
                        "MaximumMessageSize", "1048576",
                        "MessageRetentionPeriod", "345600",
                        "DelaySeconds", "0",
                        "ReceiveMessageWaitTimeSeconds", "0"))
                .containsKeys("CreatedTimestamp", "LastModifiedTimestamp")
                .doesNotContainKeys("FifoQueue", "Policy", "RedrivePolicy");
    }

    @Test
    void aRepeatedCreationMustAgreeInWhatItGives() {
        String url = queue("DelaySeconds=5", "VisibilityTimeout=7");

        assertThat(create(nameOf(url), "DelaySeconds=05", "MessageRetentionPeriod=345600"))
                .isEqualTo(url);
        assertThat(refusal(() -> create(nameOf(url), "VisibilityTimeout=8"))).isEqualTo("400 QueueAlreadyExists");
        assertThat(attributes(url)).containsEntry("VisibilityTimeout", "7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            has.dot    | DelaySeconds=0                 | InvalidParameterValue
            plain      | FifoQueue=true                 | InvalidParameterValue
            named.fifo | DelaySeconds=0                 | InvalidParameterValue
            plain      | Colour=red                     | InvalidAttributeName
            plain      | ContentBasedDeduplication=true | InvalidAttributeName
            plain      | DelaySeconds=901               | InvalidAttributeValue
            plain      | VisibilityTimeout=43201        | InvalidAttributeValue
            plain      | MaximumMessageSize=1023        | InvalidAttributeValue
            plain      | MessageRetentionPeriod=soon    | InvalidAttributeValue
            plain      | Policy={                       | InvalidAttributeValue
            plain      | RedriveAllowPolicy={}          | InvalidAttributeValue
            plain      | RedrivePolicy={}               | InvalidParameterValue
            """)
    void aBadCreationLeavesNoQueue(String name, String attribute, String code) {
        assertThat(refusal(() -> create(name, attribute))).isEqualTo("400 " + code);
        assertThat(refusal(() -> sqs.getQueueUrl(request -> request.queueName(name))))
                .isEqualTo(NO_QUEUE);
    }

    @Test
    void policyAndEncryptionReadBackAsWritten() {
        String policy = "{ \"Statement\" : [] }";
        String url = queue("Policy=" + policy, "KmsMasterKeyId=alias/k", "KmsDataKeyReusePeriodSeconds=600");

        assertThat(attributes(url))
                .containsAllEntriesOf(
                        Map.of("Policy", policy, "KmsMasterKeyId", "alias/k", "KmsDataKeyReusePeriodSeconds", "600"));
        set(url, "Policy=", "SqsManagedSseEnabled=true");
        assertThat(attributes(url))
                .containsEntry("SqsManagedSseEnabled", "true")
                .doesNotContainKeys("Policy", "KmsMasterKeyId");
    }

    @Test
    void permissionsEditThePolicy() {
        String url = queue();
        Runnable add = () -> sqs.addPermission(request ->
                request.queueUrl(url).label("one").awsAccountIds("111111111111").actions("SendMessage"));

        add.run();
        assertThat(attributes(url).get("Policy"))
                .contains(
                        "\"Sid\":\"one\"",
                        "\"AWS\":\"arn:aws:iam::111111111111:root\"",
                        "\"Action\":\"SQS:SendMessage\"");
        assertThat(refusal(add)).isEqualTo(INVALID_VALUE);
        sqs.removePermission(request -> request.queueUrl(url).label("one"));
        assertThat(attributes(url)).doesNotContainKey("Policy");
    }

    @Test
    void tagsAreAddedReplacedRemovedAndLimited() {
        String url = sqs.createQueue(request -> request.queueName(newName()).tags(Map.of("a", "1", "b", "2")))
                .queueUrl();
        Map<String, String> many = IntStream.range(0, 49).boxed().collect(Collectors.toMap(i -> "k" + i, i -> "v"));

        sqs.tagQueue(request -> request.queueUrl(url).tags(Map.of("b", "", "c", "3")));
        sqs.untagQueue(request -> request.queueUrl(url).tagKeys("a", "absent"));

        assertThat(refusal(() -> sqs.tagQueue(request -> request.queueUrl(url).tags(many))))
                .isEqualTo(INVALID_VALUE);
        assertThat(sqs.listQueueTags(request -> request.queueUrl(url)).tags()).isEqualTo(Map.of("b", "", "c", "3"));
    }

    @Test
    void aListingComesInPagesAndLeavesOutNamesThatAwsWouldNotAllow() throws Exception {
        List<String> urls = List.of(create("page-a"), create("page-b"), create("page-c"));
        amqp().queueDeclare("page-with.dot", true, false, false, null);
        amqp().queueDeclare("page-owned", false, true, false, null);

        assertThat(sqs
                        .listQueuesPaginator(
                                request -> request.queueNamePrefix("page-").maxResults(2))
                        .stream()
                        .map(ListQueuesResponse::queueUrls))
                .containsExactly(urls.subList(0, 2), urls.subList(2, 3));
    }

    @Test
    void aChangeHoldsForTheVeryNextRequest() {
        String url = queue();
        String large = "x".repeat(2_000);
        send(url, large);

        set(url, "MaximumMessageSize=1024", "VisibilityTimeout=0");
        assertThat(refusal(() -> send(url, large))).isEqualTo(INVALID_VALUE);
        assertThat(bodies(url)).isEqualTo(bodies(url)).hasSize(1);

        set(url, "MaximumMessageSize=2000");
        send(url, large);
        assertThat(counts(url)).containsExactly(2, 0, 0);
    }

    @Test
    void aPurgeTakesMessagesInEveryState() {
        String url = queue();
        send(url, "out", "waiting");
        sqs.sendMessage(request -> request.queueUrl(url).messageBody("delayed").delaySeconds(900));
        next(url);
        assertThat(counts(url)).containsExactly(1, 1, 1);

        sqs.purgeQueue(request -> request.queueUrl(url));

        assertThat(counts(url)).containsExactly(0, 0, 0);
    }

    @Test
    void aHandleDoesNotReachIntoALaterQueueOfTheSameName() {
        String url = queue();
        send(url, "old");
        var old = next(url);
        sqs.deleteQueue(request -> request.queueUrl(url));
        assertThat(refusal(() -> send(url, "lost"))).isEqualTo(NO_QUEUE);
        create(nameOf(url));
        send(url, "new");
        next(url);

        assertThat(refusal(() -> delete(url, old))).isEqualTo("404 ReceiptHandleIsInvalid");
        assertThat(counts(url)).containsExactly(0, 1, 0);
    }

    @Test
    void aMessageThatIsReceivedTooOftenGoesToTheDeadLetterQueue() {
        String dead = queue();
        String url = queue(redriveTo(dead, 2));
        send(url, "poison");

        hide(url, next(url), 0);
        var last = next(url);
        assertThat(counts(dead)).containsExactly(0, 0, 0);
        hide(url, last, 0);

        var letter = next(dead);
        assertThat(letter.messageId()).isEqualTo(last.messageId());
        assertThat(letter.attributesAsStrings()).containsEntry("DeadLetterQueueSourceArn", arnOf(url));
        assertThat(counts(url)).containsExactly(0, 0, 0);
        assertThat(sqs.listDeadLetterSourceQueues(request -> request.queueUrl(dead))
                        .queueUrls())
                .containsExactly(url);
    }

    @Test
    void aRedrivePolicyCanBeTakenAway() {
        String dead = queue();
        String url = queue(redriveTo(dead, 1));
        assertThat("RedrivePolicy=" + attributes(url).get("RedrivePolicy")).isEqualTo(redriveTo(dead, 1));

        set(url, "RedrivePolicy=");
        send(url, "kept");
        hide(url, next(url), 0);

        assertThat(bodies(url)).containsExactly("kept");
        assertThat(sqs.listDeadLetterSourceQueues(request -> request.queueUrl(dead))
                        .queueUrls())
                .isEmpty();
    }

    @Test
    void aDeadLetterQueueMustExistFitAndAgree() {
        String url = queue();
        String choosy = queue(
                "RedriveAllowPolicy={\"redrivePermission\":\"byQueue\",\"sourceQueueArns\":[\"" + arnOf(url) + "\"]}");

        for (String target :
                List.of("absent", url, fifo(), queue("RedriveAllowPolicy={\"redrivePermission\":\"denyAll\"}"))) {
            assertThat(refusal(() -> set(url, redriveTo(target, 1)))).isEqualTo(INVALID_VALUE);
        }
        assertThat(refusal(() -> queue(redriveTo(choosy, 1)))).isEqualTo(INVALID_VALUE);
        set(url, redriveTo(choosy, 1));
        assertThat(attributes(url)).containsKey("RedrivePolicy");
    }

    @Test
    void aMessagePastItsRetentionIsDroppedAndNoDeadLetter() {
        String dead = queue();
        String url = queue("MessageRetentionPeriod=1", redriveTo(dead, 1));
        send(url, "old");

        eventually(() -> counts(url).equals(List.of(0, 0, 0)));

        assertThat(counts(dead)).containsExactly(0, 0, 0);
    }
}
