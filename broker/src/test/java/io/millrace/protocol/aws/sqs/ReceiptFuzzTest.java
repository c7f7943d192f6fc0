package io.millrace.protocol.aws.sqs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.protocol.aws.AwsException;
import io.millrace.sim.FuzzInput;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class ReceiptFuzzTest {
    private static final QueueRef QUEUE = new QueueRef("q", 7, 1);

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aHandleIsRefusedOrGoodForOneQueueAlone(byte[] input) {
        String handle = Base64.getUrlEncoder().encodeToString(FuzzInput.bytes(input));
        Receipt receipt;
        try {
            receipt = Receipt.read(handle, QUEUE);
        } catch (AwsException e) {
            assertThat(e.code()).isEqualTo("ReceiptHandleIsInvalid");
            return;
        }
        assertThat(Receipt.read(receipt.toHandle(QUEUE), QUEUE)).isEqualTo(receipt);
        assertThatThrownBy(() -> Receipt.read(handle, new QueueRef("q", 8, 1))).isInstanceOf(AwsException.class);
    }

    static Stream<byte[]> seeds() {
        return Stream.of(Base64.getUrlDecoder().decode(new Receipt(new LoanId(0, 300, 2), 1_000).toHandle(QUEUE)));
    }
}
