package io.millrace.protocol.aws.sns;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.engine.command.topic.Broadcast;
import io.millrace.engine.command.topic.SubscriptionState;
import io.millrace.engine.command.topic.TopicState;
import io.millrace.message.Body;
import io.millrace.message.Message;
import io.millrace.protocol.aws.AwsSettings;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;

/** Decides which subscriptions get a message, and in which form. Any thread may use it. */
final class Distribution {
    /** For the envelopes of one request that each name their own subscription. Past it, subscriptions share one. */
    private static final int MAX_OWN_ENVELOPE_BYTES = 1 << 20;

    /** A key is the very string that the engine keeps, so an entry goes when its policy does. */
    private final Map<String, SoftReference<FilterPolicy>> filters = Collections.synchronizedMap(new WeakHashMap<>());

    /** The subscriptions that get the same text in the same way. */
    private record Audience(String text, boolean isRaw) {}

    /** Whether {@link #plan} may take long. */
    static boolean filters(TopicState topic) {
        return topic.subscriptions().values().stream().anyMatch(each -> SubscriptionAttributes.filter(each) != null);
    }

    /**
     * One item for each notice.
     *
     * @param toBindings false if the topic's exchange has routed them already
     */
    List<Broadcast.Item> plan(AwsSettings settings, TopicState topic, List<Notice> notices, boolean toBindings) {
        Payloads payloads = new Payloads(settings, topic);
        List<Broadcast.Item> items = new ArrayList<>(notices.size());
        for (Notice notice : notices) {
            Map<Audience, List<SubscriptionState>> audiences = audiences(topic, notice);
            List<Broadcast.Form> forms = new ArrayList<>();
            List<SubscriptionState> plain =
                    Objects.requireNonNullElse(audiences.remove(new Audience(notice.text(), true)), List.of());
            if (toBindings || !plain.isEmpty()) {
                forms.add(new Broadcast.Form(notice.original(), Broadcast.Form.NO_NUMBER, toBindings, ids(plain)));
            }
            audiences.forEach((audience, members) -> {
                if (audience.isRaw()) {
                    Message message = new Message(
                            notice.original().envelope(),
                            new Body.InMemory(audience.text().getBytes(UTF_8)));
                    forms.add(new Broadcast.Form(message, Broadcast.Form.NO_NUMBER, false, ids(members)));
                } else {
                    forms.addAll(envelopes(
                            payloads, notice, audience.text(), members, MAX_OWN_ENVELOPE_BYTES / notices.size()));
                }
            });
            items.add(new Broadcast.Item(notice.properties().id().toString(), notice.repeatKey(), forms));
        }
        return items;
    }

    private Map<Audience, List<SubscriptionState>> audiences(TopicState topic, Notice notice) {
        Map<Audience, List<SubscriptionState>> audiences = new LinkedHashMap<>();
        Map<String, JsonNode> bodies = new HashMap<>();
        JsonNode attributes = null;
        for (SubscriptionState subscription : topic.subscriptions().values()) {
            String text =
                    notice.textByProtocol().getOrDefault(SubscriptionAttributes.protocol(subscription), notice.text());
            String filter = SubscriptionAttributes.filter(subscription);
            boolean wanted = !subscription.isPending();
            if (wanted && filter != null && SubscriptionAttributes.filtersBody(subscription)) {
                wanted = compiled(filter).matches(bodies.computeIfAbsent(text, FilterPolicy::eventOf));
            } else if (wanted && filter != null) {
                attributes = attributes != null
                        ? attributes
                        : FilterPolicy.eventOf(notice.properties().attributes());
                wanted = compiled(filter).matches(attributes);
            }
            if (wanted) {
                audiences
                        .computeIfAbsent(
                                new Audience(text, SubscriptionAttributes.isRaw(subscription)),
                                absent -> new ArrayList<>())
                        .add(subscription);
            }
        }
        return audiences;
    }

    private static List<Broadcast.Form> envelopes(
            Payloads payloads, Notice notice, String text, List<SubscriptionState> members, long maxBytes) {
        Message first = payloads.enveloped(notice, text, members.get(0), false);
        if (members.size() > 1 && (long) members.size() * first.weight() > maxBytes) {
            return List.of(new Broadcast.Form(
                    payloads.enveloped(notice, text, members.get(0), true), payloads.numberAt(), false, ids(members)));
        }
        List<Broadcast.Form> forms = new ArrayList<>(members.size());
        for (SubscriptionState member : members) {
            Message message = forms.isEmpty() ? first : payloads.enveloped(notice, text, member, false);
            forms.add(new Broadcast.Form(message, payloads.numberAt(), false, List.of(member.id())));
        }
        return forms;
    }

    private FilterPolicy compiled(String text) {
        SoftReference<FilterPolicy> known = filters.get(text);
        FilterPolicy policy = known == null ? null : known.get();
        if (policy == null) {
            policy = new FilterPolicy(text);
            filters.put(text, new SoftReference<>(policy));
        }
        return policy;
    }

    private static List<String> ids(List<SubscriptionState> subscriptions) {
        return subscriptions.stream().map(SubscriptionState::id).toList();
    }
}
