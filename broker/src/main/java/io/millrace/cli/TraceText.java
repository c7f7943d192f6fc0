package io.millrace.cli;

import io.millrace.admin.TraceReport;
import io.millrace.store.activity.Place;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Tells a trace in words. */
final class TraceText {
    private static final int MAX_COPIES_NAMED = 5;

    private final DateTimeFormatter clock;

    TraceText(ZoneId zone) {
        this.clock = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT)
                .withZone(zone);
    }

    List<String> lines(TraceReport report) {
        List<String> lines = new ArrayList<>();
        for (TraceReport.Story story : report.messages()) {
            if (!lines.isEmpty()) {
                lines.add("");
            }
            lines.add(heading(story));
            story.events().forEach(step -> lines.add("  " + time(step.timeMillis()) + "  " + sentence(step)));
        }
        report.problems().forEach(problem -> lines.add("Incomplete: " + problem + "."));
        return lines.stream().map(Terminal::printable).toList();
    }

    String time(long millis) {
        return clock.format(Instant.ofEpochMilli(millis));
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
        String took = step.tookMillis() < 0 ? "" : " after " + duration(step.tookMillis());
        String text = switch (step.event()) {
            case PUBLISHED -> "published" + by + optional(", routed to ", at);
            case DEAD_LETTERED -> "dead-lettered" + from + optional(" to ", at);
            case REDRIVEN -> "redriven" + from + optional(" to ", at);
            case MOVED -> "moved" + by + from + optional(" to ", at);
            case FED -> "taken" + from + optional(" by ", at);
            case DELIVERED -> "delivered from " + at + optional(" to ", step.actor()) + took;
            case ACKNOWLEDGED -> "acknowledged in " + at + by + took;
            case RETURNED -> "returned to " + at + by + took;
            case REJECTED -> "rejected in " + at + by + took;
            case EXPIRED -> "expired in " + at;
            case ANNOTATED -> "failed in " + at + optional(", says ", step.actor());
            case DROPPED, PURGED, DELETED -> "dropped from " + at + by;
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

    private static String duration(long millis) {
        Duration time = Duration.ofMillis(millis);
        if (time.toSeconds() == 0) {
            return millis + " ms";
        }
        if (time.toMinutes() == 0) {
            return String.format(Locale.ROOT, "%.1f s", millis / 1000.0);
        }
        return time.toHours() == 0
                ? time.toMinutes() + " min " + time.toSecondsPart() + " s"
                : time.toHours() + " h " + time.toMinutesPart() + " min";
    }

    private static String optional(String lead, String text) {
        return text.isEmpty() ? "" : lead + text;
    }
}
