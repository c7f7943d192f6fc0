package io.millrace.cli;

import io.millrace.admin.TraceReport;
import io.millrace.store.activity.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Tells a trace in words. */
final class TraceText {
    private static final int MAX_COPIES_NAMED = 5;

    private TraceText() {}

    static List<String> lines(TraceReport report) {
        List<String> lines = new ArrayList<>();
        for (TraceReport.Story story : report.messages()) {
            if (!lines.isEmpty()) {
                lines.add("");
            }
            lines.add(heading(story));
            story.events().forEach(step -> lines.add("  " + Words.time(step.timeMillis()) + "  " + sentence(step)));
        }
        report.problems().forEach(problem -> lines.add("Incomplete: " + problem + "."));
        return lines.stream().map(Terminal::printable).toList();
    }

    private static String heading(TraceReport.Story story) {
        return (story.related() ? "Related message" : "Message")
                + optional(" ", story.id())
                + optional(", correlation id ", story.correlationId())
                + optional(", key ", story.key())
                + optional(", header ", String.join(", ", story.headers()))
                + (story.virtualHost().equals("/") ? "" : ", in vhost " + story.virtualHost());
    }

    private static String sentence(TraceReport.Step step) {
        String at = copies(step.at());
        String by = optional(" by ", step.actor());
        String from = optional(" from ", copies(step.from()));
        String took = step.tookMillis() < 0 ? "" : " after " + Words.duration(step.tookMillis());
        String text = switch (step.event()) {
            case PUBLISHED -> "published" + by + optional(", routed to ", at);
            case DEAD_LETTERED -> "dead-lettered" + from + optional(" to ", at);
            case REDRIVEN -> "redriven" + by + from + optional(" to ", at);
            case MOVED -> "moved" + by + from + optional(" to ", at);
            case FED -> "taken" + from + optional(" by ", at);
            case DELIVERED, FETCHED -> "delivered from " + at + optional(" to ", step.actor()) + took;
            case ACKNOWLEDGED -> "acknowledged in " + at + by + took;
            case RETURNED -> "returned to " + at + by + took;
            case REJECTED -> "rejected in " + at + by + took;
            case EXPIRED -> "expired in " + at;
            case ANNOTATED -> "failed in " + at + took + optional(", says ", step.actor());
            case DROPPED, PURGED -> "dropped from " + at + by;
            case DELETED -> (by.isEmpty() ? "dropped" : "deleted") + " from " + at + by;
            case ABORTED -> "aborted in " + at;
            case NOTED, GAP -> "noted" + by;
        };
        return step.detail().isEmpty() ? text : text + " (" + step.detail() + ")";
    }

    private static String copies(List<TraceReport.Copy> copies) {
        String named =
                copies.stream().limit(MAX_COPIES_NAMED).map(TraceText::copy).collect(Collectors.joining(", "));
        return copies.size() > MAX_COPIES_NAMED
                ? named + " and " + (copies.size() - MAX_COPIES_NAMED) + " more"
                : named;
    }

    private static String copy(TraceReport.Copy copy) {
        if (copy.partition() != Place.QUEUE) {
            return "stream '" + copy.name() + "' partition " + copy.partition() + " offset " + copy.offset();
        }
        return copy.name().isEmpty() ? "a consumer of the stream" : "queue '" + copy.name() + "'";
    }

    private static String optional(String lead, String text) {
        return text.isEmpty() ? "" : lead + text;
    }
}
