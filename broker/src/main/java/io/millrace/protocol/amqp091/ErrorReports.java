package io.millrace.protocol.amqp091;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.engine.command.AttachError;
import io.millrace.message.Address;
import io.millrace.message.Body;
import io.millrace.message.Message;

/**
 * The protocol's rejection has no room for a reason. So a worker publishes its error, on the same channel and before it settles, to
 * a name that no queue can have.
 */
final class ErrorReports {
    private static final String PSEUDO_QUEUE = "amq.error";
    private static final String TAG_HEADER = "x-error-for";
    private static final int MAX_BYTES = 4 * AttachError.MAX_LENGTH;

    private ErrorReports() {}

    static boolean isMeantBy(Address address) {
        return address.key().equals(PSEUDO_QUEUE) && address.exchange().isEmpty();
    }

    static AttachError of(Message report, boolean confirm) {
        String tag = String.valueOf(report.envelope().headers().get(TAG_HEADER));
        if (!tag.matches("[0-9]{1,18}")) {
            throw PRECONDITION_FAILED.because(
                    "a message to " + PSEUDO_QUEUE + " needs the header " + TAG_HEADER + ", with a delivery tag");
        }
        byte[] text = ((Body.InMemory) report.body()).bytes();
        return new AttachError(
                Long.parseLong(tag), new String(text, 0, Math.min(text.length, MAX_BYTES), UTF_8), confirm);
    }
}
