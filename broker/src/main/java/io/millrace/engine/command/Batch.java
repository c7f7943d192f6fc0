package io.millrace.engine.command;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import java.util.List;

/**
 * One entry of the journal. Without submissions it is a tick, which only brings the time.
 *
 * @param digest of all effects up to and including the batch at {@code digestIndex}, as its writer computed them
 */
public record Batch(long timeMillis, long digestIndex, long digest, List<Submission> submissions) {
    public boolean endsAnIncarnation() {
        for (Submission submission : submissions) {
            if (submission.endsAnIncarnation()) {
                return true;
            }
        }
        return false;
    }

    public void write(Encoder out) {
        out.number(timeMillis).number(digestIndex).number(digest).list(submissions, Submission::write);
    }

    public static Batch read(Decoder in) {
        return new Batch(in.number(), in.number(), in.number(), in.list(Submission::read));
    }
}
