package io.millrace.protocol.amqp091;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.amqp091.BasicEnvelope;
import io.millrace.message.amqp091.BasicProperties;
import io.millrace.node.Link;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Checks the properties of one channel's messages and makes their envelopes. */
final class Envelopes {
    private static final int MAX_REMEMBERED_BYTES = 256;

    private final Link link;
    private final DirectReplies directReplies;

    /** A publisher tends to repeat itself, and then its messages share one envelope. */
    private @Nullable Envelope last;

    Envelopes(Link link, DirectReplies directReplies) {
        this.link = link;
        this.directReplies = directReplies;
    }

    Envelope of(Address address, ByteBuffer encoded) {
        if (last != null && last.address().equals(address) && encoded.equals(ByteBuffer.wrap(last.properties()))) {
            return last;
        }
        byte[] bytes = new byte[encoded.remaining()];
        encoded.get(bytes);
        BasicProperties properties = BasicProperties.parse(bytes);
        String userId = properties.userId();
        if (userId != null && !link.rights().mayActAs(userId)) {
            throw PRECONDITION_FAILED.because("user_id property set to '" + userId + "' but authenticated user was '"
                    + link.rights().principal().name() + "'");
        }
        if (DirectReplies.PSEUDO_QUEUE.equals(properties.replyTo())) {
            properties = properties.withReplyTo(directReplies.address());
        }
        Envelope envelope;
        try {
            envelope = BasicEnvelope.of(address, properties);
        } catch (IllegalArgumentException e) {
            throw PRECONDITION_FAILED.because(String.valueOf(e.getMessage()));
        }
        // The right to act as another user may be taken away at any time.
        boolean isOwn =
                userId == null || userId.equals(link.rights().principal().name());
        last = isOwn
                        && bytes.length <= MAX_REMEMBERED_BYTES
                        && envelope.notes().entries().isEmpty()
                ? envelope
                : null;
        return envelope;
    }
}
