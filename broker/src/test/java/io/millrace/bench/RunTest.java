package io.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.bench.FakeTarget.Fate;
import java.io.PrintWriter;
import java.io.Writer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    @ParameterizedTest
    @CsvSource({"DELIVER, 0, 0", "NACK, 1, 0", "DUPLICATE, 0, 1"})
    void accountsForEveryMessage(Fate fate, long nacked, long duplicated) throws InterruptedException {
        var target = new FakeTarget(fate);

        Counts counts = run(target, null, PATIENT).counts();

        long accepted = target.sent.get() - nacked;
        assertThat(counts).isEqualTo(new Counts(accepted, accepted, nacked, 0, duplicated));
        assertThat(counts.flawless()).isEqualTo(fate == Fate.DELIVER);
        assertThat(target.batchSizes).isSubsetOf(2, 3, 4);
    }

    @Test
    void aConfirmedMessageThatNeverArrivesIsLost() throws InterruptedException {
        Counts counts =
                run(new FakeTarget(Fate.LOSE), null, Duration.ofSeconds(2)).counts();

        assertThat(counts.lost()).isEqualTo(1);
        assertThat(counts.flawless()).isFalse();
    }

    @Test
    void aFixedRateIsSharedByTheSenders() throws InterruptedException {
        Report report = run(new FakeTarget(Fate.DELIVER), 1200, PATIENT);

        // Half a second is 600 messages, and the last batch of each sender may reach past the end.
        assertThat(report.counts().confirmed() + report.unsent()).isBetween(600L, 609L);
    }

    @Test
    void messagesThatTheSendersHadNoTimeForAreReported() throws InterruptedException {
        Report report = run(new FakeTarget(Fate.DELIVER), 1_200_000_000, PATIENT);

        assertThat(report.unsent()).isPositive();
        assertThat(report.counts().confirmed() + report.unsent()).isEqualTo(600_000_000L);
    }

    @Test
    void aStalledBrokerEndsTheRun() {
        assertThatThrownBy(() -> run(new FakeTarget(Fate.STALL), null, Duration.ofMillis(100)))
                .hasMessage("the broker did not confirm a batch within 0.1 s");
    }

    @Test
    void aBrokenConnectionEndsTheRun() {
        assertThatThrownBy(() -> run(new FakeTarget(Fate.DISCONNECT), null, PATIENT))
                .hasMessage("cut off");
    }

    @Test
    void someoneElsesMessageEndsTheRunAndIsNotAcknowledged() {
        var target = new FakeTarget(Fate.REPLACE);

        assertThatThrownBy(() -> run(target, null, PATIENT)).hasMessageContaining("this run did not send");
        assertThat(target.acknowledged.get()).isLessThan(target.sent.get());
    }

    private static Report run(Target target, Integer rate, Duration timeout) throws InterruptedException {
        var workload =
                new Workload(3, 2, new BatchSize(2, 4), 100, rate, Duration.ZERO, Duration.ofMillis(500), timeout);
        return new Run(workload, target, new PrintWriter(Writer.nullWriter())).measure();
    }
}
