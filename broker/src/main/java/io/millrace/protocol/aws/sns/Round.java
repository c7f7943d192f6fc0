package io.millrace.protocol.aws.sns;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Request;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.Held;
import io.millrace.engine.command.topic.Postpone;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.TopicsView;
import io.millrace.message.Fields;
import io.millrace.node.Admission;
import io.millrace.node.Link;
import io.millrace.node.LinkLostException;
import io.millrace.protocol.aws.AwsSettings;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The courier's work over one link to the engine, with a session for each mailbox. Only the courier's thread uses it. */
final class Round {
    private static final Logger LOG = LoggerFactory.getLogger(Round.class);
    private static final int WEBHOOK_PREFETCH = 10;
    private static final int RELAY_PREFETCH = 200;
    private static final int LOW_DISK_PAUSE_MILLIS = 5_000;

    /** For all calls under way. Each counts for a least size, which also bounds the sockets. */
    private static final long MAX_CALL_BYTES = 32 << 20;

    private static final int MIN_CALL_BYTES = 16 << 10;

    /** A message from a mailbox, with as much of its body as has been read. */
    private record Mail(Effect.Delivery delivery, ByteBuffer body) {
        Held held() {
            return new Held(delivery.session(), delivery.lease());
        }
    }

    /** The consumer of one mailbox. That of a topic has no webhook. */
    private record Stop(
            TopicsView.MailboxState mailbox, @Nullable Webhook webhook) {}

    private final Courier courier;
    private final AwsSettings settings;
    private final Link link;
    private final Distribution distribution = new Distribution();
    private final Map<Integer, Stop> stops = new HashMap<>();

    /** The mailboxes that it consumes, or has declined. */
    private final Set<Long> known = new HashSet<>();

    private @Nullable HttpClient http;
    private @Nullable Mail incoming;
    private int lastSession;
    private long callBytes;

    Round(Courier courier, AwsSettings settings, Link link) {
        this.courier = courier;
        this.settings = settings;
        this.link = link;
    }

    void follow(List<TopicsView.MailboxState> mailboxes) {
        known.retainAll(mailboxes.stream().map(TopicsView.MailboxState::id).collect(Collectors.toSet()));
        for (TopicsView.MailboxState mailbox : mailboxes) {
            if (known.add(mailbox.id())) {
                consume(mailbox);
            }
        }
    }

    void turn() {
        if (link.lostBecause() != null) {
            throw new LinkLostException();
        }
        List<Mail> mails = new ArrayList<>();
        if (callBytes < MAX_CALL_BYTES && !link.isCongested()) {
            for (Mail mail = nextMail(); mail != null; mail = nextMail()) {
                mails.add(mail);
            }
        }
        // Asked after the messages have come, so it knows every subscription that is older than they are.
        Map<String, Optional<TopicState>> topics = new HashMap<>();
        for (Mail mail : mails) {
            Stop stop = stops.get(mail.delivery().session());
            if (stop != null) {
                topics.computeIfAbsent(
                                stop.mailbox().topic(),
                                name -> courier.ask(host ->
                                        Optional.ofNullable(host.topics().find(name))))
                        .ifPresent(topic -> carry(mail, stop, topic));
            }
        }
        link.flush();
    }

    void close() {
        stops.values().forEach(Round::end);
        stops.clear();
        link.close();
    }

    private void consume(TopicsView.MailboxState mailbox) {
        SubscriptionState subscription = mailbox.subscription();
        Webhook webhook = null;
        if (subscription != null) {
            URI url = URI.create(subscription.endpoint());
            if (!settings.webhooks().allows(url)) {
                LOG.warn(
                        "aws.webhook-hosts does not allow {}, so this node leaves its messages in the queue {}",
                        url.getHost(),
                        mailbox.queue());
                return;
            }
            webhook = new Webhook(courier, settings, http(), mailbox.topic(), subscription);
        }
        int session = ++lastSession;
        stops.put(session, new Stop(mailbox, webhook));
        link.submit(session, new OpenSession());
        link.submit(
                session,
                new SetPrefetch(webhook != null ? WEBHOOK_PREFETCH : RELAY_PREFETCH, SetPrefetch.Scope.NEW_CONSUMERS));
        link.submit(session, new Consume(mailbox.queue(), "courier", false, false, Fields.EMPTY));
    }

    /** Null if there is no whole one now. */
    private @Nullable Mail nextMail() {
        while (incoming == null) {
            Effect effect = link.poll();
            if (effect == null) {
                return null;
            } else if (effect instanceof Effect.Delivery delivery) {
                incoming = new Mail(
                        delivery, ByteBuffer.allocate(delivery.message().body().size()));
            } else if (effect instanceof Effect.ConsumerCancelled || effect instanceof Effect.Refused) {
                leave(effect.session());
            }
        }
        Mail mail = incoming;
        while (link.hasBody()) {
            ByteBuffer part = link.pollBody();
            if (part == null) {
                return null;
            }
            mail.body().put(part);
        }
        incoming = null;
        return mail;
    }

    /** If the mailbox is still there, the next review starts on it again. */
    private void leave(int session) {
        Stop stop = stops.remove(session);
        if (stop != null) {
            end(stop);
            known.remove(stop.mailbox().id());
            link.submit(session, new CloseSession());
        }
    }

    private void carry(Mail mail, Stop stop, TopicState topic) {
        Webhook webhook = stop.webhook();
        if (webhook == null) {
            relay(mail, topic);
            return;
        }
        SubscriptionState subscription = topic.subscriptions().get(webhook.subscriptionId());
        if (subscription != null) {
            long bytes = Math.max(MIN_CALL_BYTES, mail.body().capacity());
            callBytes += bytes;
            webhook.call(mail.delivery(), mail.body().array(), DeliveryPolicy.of(topic, subscription), verdict -> {
                callBytes -= bytes;
                if (stops.containsKey(mail.delivery().session())) {
                    settle(mail, verdict);
                }
                courier.wake();
            });
        }
    }

    private void relay(Mail mail, TopicState topic) {
        if (link.admission() == Admission.LOW_ON_DISK) {
            call(new Postpone(mail.held(), LOW_DISK_PAUSE_MILLIS));
        } else {
            Notice notice =
                    Notice.of(mail.delivery().message().envelope(), mail.body().array(), topic, link.wallMillis());
            call(new Broadcast(topic.name(), distribution.plan(settings, topic, List.of(notice), false), mail.held()));
        }
    }

    private void settle(Mail mail, Webhook.Verdict verdict) {
        if (verdict.outcome() == Outcome.RETURN) {
            call(new Postpone(mail.held(), verdict.delayMillis()));
        } else {
            link.submit(
                    mail.delivery().session(), new Settle(mail.delivery().lease(), false, verdict.outcome(), false));
        }
    }

    /** It is refused only if the message's mailbox or session has ended, so nothing waits for the answer. */
    private void call(Request<?> request) {
        link.submit(Parcel.NO_SESSION, new Call(0, request));
    }

    private HttpClient http() {
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .followRedirects(HttpClient.Redirect.NEVER)
                    .connectTimeout(settings.webhooks().timeout())
                    .build();
        }
        return http;
    }

    private static void end(Stop stop) {
        if (stop.webhook() != null) {
            stop.webhook().close();
        }
    }
}
