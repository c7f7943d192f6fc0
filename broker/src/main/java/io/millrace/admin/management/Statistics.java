package io.millrace.admin.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.QueueInfo;
import io.millrace.engine.view.Traffic;

/** Traffic under the names of RabbitMQ's {@code message_stats}. */
final class Statistics {
    private Statistics() {}

    static ObjectNode ofQueue(QueueInfo queue) {
        ObjectNode json = deliveries(queue.traffic());
        put(json, "publish", queue.traffic(), queue.isStream() ? Count.APPENDED : Count.ARRIVED);
        return json;
    }

    static ObjectNode ofExchange(Traffic traffic) {
        ObjectNode json = Shapes.object();
        put(json, "publish_in", traffic, Count.PUBLISHED);
        put(json, "publish_out", traffic, Count.ROUTED);
        return json;
    }

    static ObjectNode ofHosts(Traffic traffic) {
        ObjectNode json = deliveries(traffic);
        put(json, "publish", traffic, Count.PUBLISHED);
        put(json, "confirm", traffic, Count.CONFIRMED);
        put(json, "return_unroutable", traffic, Count.UNROUTABLE_RETURNED);
        put(json, "drop_unroutable", traffic, Count.UNROUTABLE_DROPPED);
        return json;
    }

    static void putDepth(ObjectNode json, long ready, long unacknowledged) {
        json.put("messages", ready + unacknowledged)
                .put("messages_ready", ready)
                .put("messages_unacknowledged", unacknowledged);
    }

    /** How fast each of those three changes. */
    static void putDepthRates(ObjectNode json, Traffic traffic, Count arrivals) {
        double all = traffic.rate(arrivals) - traffic.rate(Count.LEFT);
        double settled = Math.max(0, traffic.rate(Count.ACKED, Count.RETURNED, Count.REJECTED));
        double unacknowledged = traffic.rate(Count.DELIVERED, Count.GOT) - settled;
        putRate(json, "messages", all);
        putRate(json, "messages_ready", all - unacknowledged);
        putRate(json, "messages_unacknowledged", unacknowledged);
    }

    private static ObjectNode deliveries(Traffic traffic) {
        ObjectNode json = Shapes.object();
        put(json, "ack", traffic, Count.ACKED);
        put(json, "deliver", traffic, Count.DELIVERED);
        put(json, "deliver_get", traffic, Count.DELIVERED, Count.DELIVERED_NO_ACK, Count.GOT, Count.GOT_NO_ACK);
        put(json, "deliver_no_ack", traffic, Count.DELIVERED_NO_ACK);
        put(json, "get", traffic, Count.GOT);
        put(json, "get_empty", traffic, Count.GOT_EMPTY);
        put(json, "get_no_ack", traffic, Count.GOT_NO_ACK);
        put(json, "redeliver", traffic, Count.REDELIVERED);
        return json;
    }

    private static void put(ObjectNode json, String name, Traffic traffic, Count... counts) {
        putRate(json.put(name, traffic.total(counts)), name, traffic.rate(counts));
    }

    private static void putRate(ObjectNode json, String name, double rate) {
        json.putObject(name + "_details").put("rate", Math.round(rate * 10) / 10.0);
    }
}
