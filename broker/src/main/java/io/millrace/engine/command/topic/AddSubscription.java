package io.millrace.engine.command.topic;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.Request;
import io.millrace.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * Adds a subscription, unless the topic has one for that endpoint, and answers with the one that it then has.
 *
 * @param maxSubscriptions of the topic
 * @param pendingMillis how long it waits for its confirmation, before it is removed
 * @param greeting goes into its mailbox if it is pending, and has the id that was asked for
 */
public record AddSubscription(
        String topic,
        SubscriptionState subscription,
        int maxSubscriptions,
        int pendingMillis,
        @Nullable Message greeting)
        implements Request<SubscriptionState> {
    @Override
    public Kind kind() {
        return Kind.ADD_SUBSCRIPTION;
    }

    @Override
    public void write(Encoder out) {
        subscription.write(out.text(topic));
        out.signed(maxSubscriptions).signed(pendingMillis).flag(greeting != null);
        if (greeting != null) {
            greeting.write(out);
        }
    }

    public static AddSubscription read(Decoder in) {
        return new AddSubscription(
                in.text(),
                SubscriptionState.read(in),
                (int) in.signed(),
                (int) in.signed(),
                in.flag() ? Message.read(in) : null);
    }
}
