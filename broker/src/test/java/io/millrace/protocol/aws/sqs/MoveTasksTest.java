package io.millrace.protocol.aws.sqs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.sqs.model.ListMessageMoveTasksResultEntry;

class MoveTasksTest extends SqsFixture {
    private static final String NOT_FOUND = "404 ResourceNotFoundException";

    @Test
    void eachDeadLetterGoesBackToItsOwnSource() {
        String dead = queue();
        String left = queue(redriveTo(dead, 1), "VisibilityTimeout=0");
        String right = queue(redriveTo(dead, 1), "VisibilityTimeout=0");
        send(left, "l1", "l2");
        send(right, "r");
        List.of(left, right).forEach(this::bodies);

        start(dead, null, null);

        ListMessageMoveTasksResultEntry task = awaitStatus(dead, "COMPLETED");
        assertThat(task.approximateNumberOfMessagesMoved())
                .isEqualTo(task.approximateNumberOfMessagesToMove())
                .isEqualTo(3);
        assertThat(task.taskHandle()).isNull();
        assertThat(counts(dead)).containsExactly(0, 0, 0);
        assertThat(bodies(left)).containsExactly("l1", "l2");
        assertThat(next(right).attributesAsStrings())
                .containsEntry("ApproximateReceiveCount", "1")
                .doesNotContainKey("DeadLetterQueueSourceArn");
    }

    @Test
    void aGroupKeepsItsOrderThereAndBackAndIsNoRepeat() {
        String dead = fifo();
        String url = fifo(redriveTo(dead, 1), "VisibilityTimeout=0");
        sendInGroups(url, "a1", "a2", "a3");
        bodies(url);
        assertThat(counts(dead)).containsExactly(3, 0, 0);

        start(dead, null, null);

        awaitStatus(dead, "COMPLETED");
        assertThat(bodies(url)).containsExactly("a1", "a2", "a3");
    }

    @Test
    void aSlowTaskIsTheOnlyOneUntilItIsCancelled() {
        String dead = queue();
        queue(redriveTo(dead, 1));
        String destination = queue();
        send(dead, IntStream.range(0, 60).mapToObj(String::valueOf).toArray(String[]::new));

        String handle = start(dead, arnOf(destination), 1);

        ListMessageMoveTasksResultEntry task = awaitStatus(dead, "RUNNING");
        assertThat(task.taskHandle()).isEqualTo(handle);
        assertThat(task.destinationArn()).isEqualTo(arnOf(destination));
        assertThat(refusal(() -> start(dead, null, null))).isEqualTo(INVALID_VALUE);
        int moved = sqs.cancelMessageMoveTask(request -> request.taskHandle(handle))
                .approximateNumberOfMessagesMoved()
                .intValue();
        awaitStatus(dead, "CANCELLED");
        assertThat(counts(destination)).containsExactly(moved, 0, 0);
        assertThat(counts(dead)).containsExactly(60 - moved, 0, 0);
        assertThat(refusal(() -> sqs.cancelMessageMoveTask(request -> request.taskHandle(handle))))
                .isEqualTo(NOT_FOUND);
    }

    @Test
    void aTaskNeedsADeadLetterQueueAndADestinationOfItsType() {
        String dead = queue();
        String source = queue(redriveTo(dead, 1));

        assertThat(refusal(() -> start("absent", null, null))).isEqualTo(NOT_FOUND);
        assertThat(refusal(() -> start(dead, arnOf("absent"), null))).isEqualTo(NOT_FOUND);
        assertThat(refusal(() -> start(source, null, null))).isEqualTo(INVALID_VALUE);
        assertThat(refusal(() -> start(dead, arnOf(fifo()), null))).isEqualTo(INVALID_VALUE);
        assertThat(refusal(() -> start(dead, null, 501))).isEqualTo(INVALID_VALUE);
        assertThat(refusal(() -> sqs.cancelMessageMoveTask(request -> request.taskHandle("made up"))))
                .isEqualTo(INVALID_VALUE);
    }

    private String start(String source, String destinationArn, Integer perSecond) {
        return sqs.startMessageMoveTask(request -> request.sourceArn(arnOf(source))
                        .destinationArn(destinationArn)
                        .maxNumberOfMessagesPerSecond(perSecond))
                .taskHandle();
    }

    private ListMessageMoveTasksResultEntry awaitStatus(String source, String status) {
        eventually(() -> latest(source).status().equals(status));
        return latest(source);
    }

    private ListMessageMoveTasksResultEntry latest(String source) {
        return sqs.listMessageMoveTasks(request -> request.sourceArn(arnOf(source)))
                .results()
                .get(0);
    }
}
