package io.millrace.admin.figures;

import static io.millrace.admin.figures.Words.count;
import static io.millrace.admin.figures.Words.duration;
import static io.millrace.admin.figures.Words.number;

import io.millrace.admin.figures.Advice.Verdict;
import io.millrace.engine.view.Arrivals;
import io.millrace.engine.view.Count;
import io.millrace.engine.view.QueueFigures;
import io.millrace.engine.view.Times;
import io.millrace.engine.view.Traffic;
import io.millrace.engine.view.Workforce;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits a {@link QueueModel} to one queue's figures, and says what follows. */
final class Advisor {
    static final long DEFAULT_DRAIN_MILLIS = 300_000;

    private static final int MIN_SAMPLES = 30;
    private static final long MIN_SPAN_MILLIS = 10_000;

    /** A rate of {@link Traffic} covers at least this. */
    private static final double RECENT_SECONDS = 5;

    /** A recent rate that is this many standard deviations off is a change, and not chance. */
    private static final double CHANGE = 4;

    private static final double BURST_FACTOR = 1.5;

    private final QueueFigures queue;
    private final long targetMillis;
    private final long drainTargetMillis;
    private final long consumers;
    private final long backlog;
    private final double arrivalRate;
    private final List<String> text = new ArrayList<>();
    private @Nullable Integer needed;
    private double expectedWaitMillis = Double.NaN;
    private double drainMillis = Double.NaN;

    private Advisor(QueueFigures queue, long targetMillis, long drainTargetMillis) {
        this.queue = queue;
        this.targetMillis = targetMillis;
        this.drainTargetMillis = drainTargetMillis;
        this.consumers = queue.depth().consumers();
        this.backlog = queue.depth().ready() + queue.workforce().prefetched();
        this.arrivalRate = arrivalRate(queue);
    }

    static Advice advise(QueueFigures queue, long targetMillis, long drainTargetMillis) {
        return new Advisor(queue, targetMillis, drainTargetMillis).advise();
    }

    /** The long average, unless the last seconds show that it no longer holds. */
    private static double arrivalRate(QueueFigures queue) {
        Arrivals arrivals = queue.arrivals();
        double recent = recentRate(queue);
        double deviation = Math.sqrt(arrivals.perSecond() * Math.max(1, arrivals.variation()) / RECENT_SECONDS);
        boolean changed = Math.abs(recent - arrivals.perSecond()) > CHANGE * deviation + CHANGE / RECENT_SECONDS;
        return changed && (arrivals.count() == 0 || arrivals.spanMillis() >= MIN_SPAN_MILLIS)
                ? recent
                : arrivals.perSecond();
    }

    private static double recentRate(QueueFigures queue) {
        return QueueReport.Rates.of(queue).arrived() + queue.traffic().rate(Count.RETURNED);
    }

    private Advice advise() {
        Verdict verdict = judge();
        Times service = queue.service();
        return new Advice(
                verdict,
                text,
                targetMillis,
                consumers,
                needed,
                needed != null ? needed : Math.max(consumers, verdict == Verdict.PAUSED ? 0 : 1),
                Double.isFinite(expectedWaitMillis) ? expectedWaitMillis : null,
                Double.isFinite(drainMillis) ? Math.round(drainMillis) : null,
                backlog,
                arrivalRate,
                service == null ? null : service.meanMillis());
    }

    private Verdict judge() {
        if (queue.paused()) {
            text.add("The queue is paused, and delivers nothing until it is resumed.");
            return Verdict.PAUSED;
        }
        if (arrivalRate == 0 && backlog == 0 && queue.depth().unacknowledged() == 0) {
            needed = 0;
            drainMillis = 0;
            text.add("Nothing waits, and nothing has arrived lately.");
            return Verdict.IDLE;
        }
        boolean isUnattended = consumers == 0 && !isPolled();
        if (isUnattended) {
            text.add("The queue has no consumers, and holds " + count(backlog, "ready message") + ".");
        }
        QueueModel model = model();
        if (model == null) {
            drainMillis = measuredDrainMillis();
            return isUnattended ? Verdict.NO_CONSUMERS : Verdict.THIN_DATA;
        }
        int forWait = model.consumersToWait(targetMillis);
        int enough = Math.max(forWait, model.consumersToDrain(backlog, drainTargetMillis));
        needed = enough;
        text.add("Messages arrive at " + number(arrivalRate) + " a second and take " + duration(model.serviceMillis())
                + " each, which is work for " + number(model.load() / model.workers()) + " consumers.");
        noteBurst();
        text.add("It needs " + count(enough, "consumer")
                + (enough > forWait
                        ? " to clear its backlog within " + duration((double) drainTargetMillis) + ", and then "
                                + forWait
                        : "")
                + " for a mean wait of " + duration((double) targetMillis) + " at most.");
        Verdict verdict =
                isUnattended ? Verdict.NO_CONSUMERS : consumers == 0 ? judgePollers() : judgeConsumers(model, enough);
        notePrefetch(model, forWait);
        noteSharing(enough);
        return verdict;
    }

    /** Null, with the reason in the text, if the data are too thin. */
    private @Nullable QueueModel model() {
        Times service = queue.service();
        Workforce workforce = queue.workforce();
        Arrivals arrivals = queue.arrivals();
        if (consumers > 0 && workforce.consumers() == 0) {
            text.add("Its consumers do not acknowledge, so the broker cannot tell how long their work takes.");
        } else if (service == null || service.samples() < MIN_SAMPLES) {
            text.add("The data are too thin: advice needs " + MIN_SAMPLES + " settled messages, and there have been "
                    + (service == null ? 0 : service.samples()) + " lately.");
        } else if (arrivals.count() > 0 && arrivals.spanMillis() < MIN_SPAN_MILLIS) {
            text.add("The data are too thin: advice needs " + duration(MIN_SPAN_MILLIS) + " of arrivals.");
        } else {
            boolean known = workforce.consumers() > 0;
            return new QueueModel(
                    arrivalRate,
                    arrivals.count() < MIN_SAMPLES ? 1 : arrivals.variation(),
                    service.meanMillis(),
                    service.variation(),
                    known ? (int) Math.round((double) workforce.workers() / workforce.consumers()) : 1,
                    known ? Math.max(1, workforce.prefetch() / (double) workforce.workers()) : 1);
        }
        return null;
    }

    private Verdict judgeConsumers(QueueModel model, int enough) {
        int active = queue.sharing() == QueueFigures.Sharing.ONE_AT_A_TIME ? 1 : (int) consumers;
        double dueRecently = active * 1000.0 * RECENT_SECONDS / Math.max(1, model.serviceMillis());
        expectedWaitMillis = model.waitMillis(active);
        if (backlog > 0
                && dueRecently > MIN_SAMPLES
                && queue.traffic().rate(Count.ACKED, Count.REJECTED, Count.RETURNED) == 0
                && queue.traffic().rate(Count.DELIVERED) == 0) {
            expectedWaitMillis = Double.NaN;
            text.add("It has " + consumers + ", but they have settled nothing in the last seconds, and may be stuck.");
        } else if (Double.isInfinite(expectedWaitMillis)) {
            text.add("It has " + consumers + ", and the backlog grows.");
        } else {
            drainMillis = model.drainMillis(active, backlog);
            text.add("It has " + consumers
                    + (drainMillis > targetMillis
                            ? ", with which the backlog takes " + duration(drainMillis) + " to clear. Then"
                            : ", with which")
                    + " the mean wait is about " + duration(expectedWaitMillis) + ".");
        }
        if (model.workers() > 1) {
            text.add("Each consumer has been seen to work on " + model.workers() + " messages at once.");
        }
        return active < enough ? Verdict.TOO_FEW : active > enough + 1 + enough / 5 ? Verdict.TOO_MANY : Verdict.ENOUGH;
    }

    private Verdict judgePollers() {
        Times waiting = queue.waiting();
        double waitMillis = waiting == null ? 0 : waiting.meanMillis();
        drainMillis = measuredDrainMillis();
        text.add(
                "Its receivers poll, so the broker cannot count them, and a consumer here is one message in hand at a time."
                        + " The mean wait has been " + duration(waitMillis) + ".");
        return waitMillis > targetMillis ? Verdict.TOO_FEW : Verdict.ENOUGH;
    }

    /** Or the advice would seem to contradict the rate among the figures. */
    private void noteBurst() {
        double recent = recentRate(queue);
        if (arrivalRate > BURST_FACTOR * recent && (arrivalRate - recent) * RECENT_SECONDS > MIN_SAMPLES) {
            text.add("That is the mean of the last "
                    + duration((double) queue.arrivals().spanMillis())
                    + ", with its bursts. In the last seconds it was " + number(recent) + ".");
        }
    }

    private void notePrefetch(QueueModel model, int forWait) {
        int without = model.withoutPrefetch().consumersToWait(targetMillis);
        if (without < forWait) {
            text.add(
                    "Messages wait in the prefetch buffers of busy consumers while others are idle. With a prefetch of "
                            + model.workers() + ", " + without + " would do.");
        }
        long prefetched = queue.workforce().prefetched();
        if (prefetched > queue.depth().ready()
                && (double) prefetched * model.serviceMillis()
                        > (double) targetMillis * (double) queue.workforce().workers()) {
            text.add(
                    "Consumers have prefetched " + count(prefetched, "message") + ", which new ones cannot take over.");
        }
    }

    private void noteSharing(int enough) {
        if (enough > 1 && queue.sharing() == QueueFigures.Sharing.ONE_AT_A_TIME) {
            text.add("More consumers will not help while it has x-single-active-consumer.");
        } else if (enough > 1 && queue.sharing() == QueueFigures.Sharing.BY_GROUP) {
            text.add(
                    "Each ordered group keeps only one consumer busy, so that holds only with many more groups than consumers.");
        }
    }

    /** Whether receivers come for its messages without being consumers. */
    private boolean isPolled() {
        Traffic traffic = queue.traffic();
        Count[] polls = {Count.GOT, Count.GOT_NO_ACK, Count.GOT_EMPTY};
        return traffic.rate(polls) > 0
                || (traffic.total(polls) > 0 && (backlog == 0 || queue.depth().unacknowledged() > 0));
    }

    private double measuredDrainMillis() {
        double shrinking =
                queue.traffic().rate(Count.LEFT) - QueueReport.Rates.of(queue).arrived();
        return backlog == 0 ? 0 : shrinking > 0 ? 1000.0 * (double) backlog / shrinking : Double.NaN;
    }
}
