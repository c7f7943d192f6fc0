package io.millrace.admin.figures;

import io.millrace.admin.figures.Exposition.Series;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.Depth;
import io.millrace.engine.view.QueueFigures;
import io.millrace.engine.view.Times;
import io.millrace.engine.view.Traffic;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The metrics of virtual hosts and of what is in them, which are the same on every node. */
final class HostMetrics {
    private final Survey survey;
    private final Series all;
    private long queuesLeft;

    /** @param maxQueues how many get series of their own. The others of a host are summed under an empty name. */
    HostMetrics(Survey survey, Series all, long maxQueues) {
        this.survey = survey;
        this.all = all;
        this.queuesLeft = maxQueues;
    }

    void write() {
        for (String name : survey.hosts()) {
            Series host = all.with("vhost", name);
            traffic(host, survey.ask(name, view -> view.figures().traffic()));
            queues(host, name);
            survey.eachStream(name, stream -> stream(host.with("stream", stream.name()), stream));
            survey.eachGroup(name, group -> group(host.with("group", group.name()), group));
        }
    }

    private void queues(Series host, String hostName) {
        List<String> names = survey.queueNames(hostName);
        int named = (int) Math.min(queuesLeft, names.size());
        queuesLeft -= named;
        host.gauge("rabbitmq_queues", "Queues", names.size());
        survey.eachQueue(
                hostName, names.subList(0, named), queue -> queue(host.with("queue", queue.name()), hostName, queue));
        if (named < names.size()) {
            Tally rest = new Tally();
            rest.addQueues(survey, hostName, names.subList(named, names.size()));
            depth(host.with("queue", ""), rest.depth());
        }
    }

    private static void traffic(Series host, Traffic traffic) {
        String global = "rabbitmq_global_messages_";
        host.counter(global + "received_total", "Messages received from publishers", traffic.total(Count.PUBLISHED))
                .counter(global + "confirmed_total", "Messages confirmed to publishers", traffic.total(Count.CONFIRMED))
                .counter(global + "routed_total", "Copies routed to queues or streams", traffic.total(Count.ROUTED))
                .counter(
                        global + "unroutable_dropped_total",
                        "Unroutable, and not returned",
                        traffic.total(Count.UNROUTABLE_DROPPED))
                .counter(
                        global + "unroutable_returned_total",
                        "Unroutable, and returned",
                        traffic.total(Count.UNROUTABLE_RETURNED))
                .counter(global + "delivered_total", "Deliveries of all kinds", delivered(traffic))
                .counter(
                        global + "delivered_consume_manual_ack_total",
                        "Pushed, to be acknowledged",
                        traffic.total(Count.DELIVERED))
                .counter(
                        global + "delivered_consume_auto_ack_total",
                        "Pushed and settled",
                        traffic.total(Count.DELIVERED_NO_ACK))
                .counter(
                        global + "delivered_get_manual_ack_total",
                        "Fetched, to be acknowledged",
                        traffic.total(Count.GOT))
                .counter(
                        global + "delivered_get_auto_ack_total", "Fetched and settled", traffic.total(Count.GOT_NO_ACK))
                .counter(global + "get_empty_total", "Fetches that found nothing", traffic.total(Count.GOT_EMPTY))
                .counter(global + "redelivered_total", "Deliveries after the first", traffic.total(Count.REDELIVERED))
                .counter(global + "acknowledged_total", "Acknowledgements", traffic.total(Count.ACKED))
                .counter(
                        global + "dead_lettered_rejected_total", "Given up on: rejected", traffic.total(Count.REJECTED))
                .counter(global + "dead_lettered_expired_total", "Given up on: expired", traffic.total(Count.EXPIRED))
                .counter(
                        global + "dead_lettered_maxlen_total",
                        "Given up on: the queue was full",
                        traffic.total(Count.OVERFLOWED))
                .counter(
                        global + "dead_lettered_delivery_limit_total",
                        "Given up on: returned too often",
                        traffic.total(Count.EXHAUSTED));
    }

    private static void depth(Series queue, Depth depth) {
        queue.gauge("rabbitmq_queue_messages", "Messages in any state", depth.messages())
                .gauge("rabbitmq_queue_messages_ready", "Messages that wait for a consumer", depth.ready())
                .gauge("rabbitmq_queue_messages_unacked", "Messages delivered and not settled", depth.unacknowledged())
                .gauge("rabbitmq_queue_messages_ready_bytes", "Bodies of the ready messages", depth.bytes())
                .gauge("rabbitmq_queue_consumers", "Consumers", depth.consumers())
                .gauge("millrace_queue_messages_delayed", "Messages that wait for a time", depth.delayed());
    }

    private static void queue(Series series, String host, QueueFigures queue) {
        Traffic traffic = queue.traffic();
        Advice advice = Advisor.advise(queue, queue.targetWaitMillis(), Advisor.DEFAULT_DRAIN_MILLIS);
        depth(series, queue.depth());
        series.counter("rabbitmq_queue_messages_published_total", "Messages that entered", traffic.total(Count.ARRIVED))
                .counter("rabbitmq_queue_messages_acked_total", "Acknowledgements", traffic.total(Count.ACKED))
                .counter(
                        "rabbitmq_queue_messages_redelivered_total",
                        "Deliveries after the first",
                        traffic.total(Count.REDELIVERED))
                .counter("millrace_queue_delivered_total", "Deliveries", delivered(traffic))
                .counter(
                        "millrace_queue_completed_total",
                        "Messages acknowledged, or settled when sent",
                        traffic.total(Count.ACKED, Count.DELIVERED_NO_ACK, Count.GOT_NO_ACK))
                .counter(
                        "millrace_queue_returned_total",
                        "Messages that came back for another try",
                        traffic.total(Count.RETURNED))
                .counter(
                        "millrace_queue_dead_lettered_total",
                        "Messages sent to the dead-letter exchange",
                        traffic.total(Count.DEAD_LETTERED))
                .flag("millrace_queue_paused", "Whether it is paused", queue.paused())
                .gauge(
                        "millrace_queue_oldest_message_seconds",
                        "How long the first ready message has waited",
                        seconds(queue.oldestMillis()))
                .gauge(
                        "millrace_queue_utilization",
                        "The share of its workers that are busy",
                        QueueReport.of(host, queue).utilization())
                .gauge(
                        "millrace_queue_consumers_needed",
                        "Consumers for its target wait, for autoscalers",
                        advice.scaleTo())
                .flag(
                        "millrace_queue_advice_known",
                        "Whether the data are enough for that figure",
                        advice.consumersNeeded() != null)
                .gauge(
                        "millrace_queue_drain_seconds",
                        "Until its backlog is gone, if it shrinks",
                        seconds(advice.drainMillis()));
        times(series, "millrace_queue_wait_seconds", "From ready until a worker begins", queue.waiting());
        times(series, "millrace_queue_service_seconds", "From when a worker begins until it settles", queue.service());
    }

    private static void times(Series queue, String name, String help, @Nullable Times times) {
        if (times != null) {
            queue.with("percentile", 50).gauge(name, help, seconds(times.p50Millis()));
            queue.with("percentile", 95).gauge(name, help, seconds(times.p95Millis()));
            queue.with("percentile", 99).gauge(name, help, seconds(times.p99Millis()));
        }
    }

    private static void stream(Series series, StreamReport stream) {
        series.gauge("millrace_stream_messages", "Offsets that it keeps", stream.messages())
                .gauge("millrace_stream_bytes", "The size of what it keeps", stream.bytes())
                .counter("millrace_stream_appended_total", "Records appended", stream.appended());
    }

    private static void group(Series series, GroupReport group) {
        series.gauge("millrace_group_members", "Members", group.memberCount());
        Map<String, Long> lags = group.partitions().stream()
                .collect(Collectors.groupingBy(
                        GroupReport.Progress::stream, TreeMap::new, Collectors.summingLong(GroupReport.Progress::lag)));
        lags.forEach((stream, lag) ->
                series.with("stream", stream).gauge("millrace_group_lag", "Records it has yet to pass", lag));
    }

    private static long delivered(Traffic traffic) {
        return traffic.total(Count.DELIVERED, Count.DELIVERED_NO_ACK, Count.GOT, Count.GOT_NO_ACK);
    }

    private static @Nullable Double seconds(@Nullable Long millis) {
        return millis == null ? null : millis / 1000.0;
    }
}
