package io.millrace.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.Locale;

/**
 * The result of a run.
 *
 * @param unsent messages that a fixed rate called for, but that the senders were too far behind to send
 */
record Report(
        Workload workload,
        double confirmedPerSecond,
        double receivedPerSecond,
        Counts counts,
        long unsent,
        Latencies latencies) {

    void printText(PrintWriter out) {
        out.format(Locale.ROOT, "%nconfirmed %,12.0f msg/s%n", confirmedPerSecond);
        out.format(Locale.ROOT, "received  %,12.0f msg/s%n", receivedPerSecond);
        out.format("%n%-24s%10s%10s%10s%10s%10s%n", "latency, ms", "p50", "p90", "p99", "p99.9", "max");
        latencies
                .rows()
                .forEach((kind, row) -> out.format(
                        Locale.ROOT,
                        "%-24s%10.2f%10.2f%10.2f%10.2f%10.2f%n",
                        kind.label,
                        row.p50(),
                        row.p90(),
                        row.p99(),
                        row.p999(),
                        row.max()));
        out.println(latencies.method());
        out.format(
                Locale.ROOT,
                "%n%d confirmed, %d received, %s%n",
                counts.confirmed(),
                counts.received(),
                counts.flaws());
        if (unsent > 0) {
            out.println("The senders ended " + unsent + " messages behind the schedule.");
        }
    }

    void printJson(PrintWriter out) {
        var mapper = new ObjectMapper();
        ObjectNode json = mapper.createObjectNode();
        json.putObject("workload")
                .put("senders", workload.senders())
                .put("receivers", workload.receivers())
                .put("batchMin", workload.batch().min())
                .put("batchMax", workload.batch().max())
                .put("messageBytes", workload.messageBytes())
                .put("rate", workload.rate())
                .put("warmUpMillis", workload.warmUp().toMillis())
                .put("durationMillis", workload.duration().toMillis());
        json.put("confirmedPerSecond", confirmedPerSecond).put("receivedPerSecond", receivedPerSecond);
        ObjectNode latencyMillis = json.putObject("latencyMillis");
        latencies.rows().forEach((kind, row) -> latencyMillis.set(kind.jsonName, mapper.valueToTree(row)));
        json.put("latencyMethod", latencies.method());
        json.set("messages", mapper.<ObjectNode>valueToTree(counts).put("unsent", unsent));
        out.println(json);
    }
}
