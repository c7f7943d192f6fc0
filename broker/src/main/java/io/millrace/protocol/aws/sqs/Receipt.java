package io.millrace.protocol.aws.sqs;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.MalformedException;
import io.millrace.codec.Mixer;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.protocol.aws.AwsException;
import java.util.Base64;

/**
 * What a receipt handle says. The handle ends in a checksum over this and the queue's uid, so one that is made up, altered, or
 * from another queue cannot name a message by chance.
 *
 * @param receivedSeconds since 1970
 */
record Receipt(LoanId loan, long receivedSeconds) {
    private static final int VERSION = 1;
    private static final int MAX_HANDLE_LENGTH = 1_024;

    String toHandle(QueueRef queue) {
        Encoder out = new Encoder(48);
        loan.write(out.octet(VERSION)).number(receivedSeconds).number(checksum(queue));
        return Base64.getUrlEncoder().withoutPadding().encodeToString(out.toArray());
    }

    static Receipt read(String handle, QueueRef queue) {
        if (handle.length() > MAX_HANDLE_LENGTH) {
            throw invalid(handle);
        }
        try {
            Decoder in = new Decoder(Base64.getUrlDecoder().decode(handle));
            int version = in.octet();
            Receipt receipt = new Receipt(LoanId.read(in), in.number());
            if (version != VERSION || in.number() != receipt.checksum(queue) || in.hasMore()) {
                throw invalid(handle);
            }
            return receipt;
        } catch (IllegalArgumentException | MalformedException e) {
            throw invalid(handle);
        }
    }

    private long checksum(QueueRef queue) {
        long sum = Mixer.mix(Mixer.mix(queue.uid() + loan.level()) + loan.offset());
        return Mixer.mix(Mixer.mix(sum + loan.returns()) + receivedSeconds);
    }

    private static AwsException invalid(String handle) {
        return new AwsException(
                404,
                "ReceiptHandleIsInvalid",
                "The input receipt handle \"" + handle + "\" is not a valid receipt handle.");
    }
}
