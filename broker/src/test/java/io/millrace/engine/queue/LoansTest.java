package io.millrace.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.engine.command.Call;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.engine.command.queue.SettleLoans.Fate;
import io.millrace.engine.effect.Effect;
import io.millrace.engine.view.SharedQueuesView.Counts;
import io.millrace.message.Fields;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoansTest {
    private static final QueueRef QUEUE = QueueRef.named("q");
    private static final long LOAN_MILLIS = 1_000;

    private final SteppedEngine engine = new SteppedEngine();

    @Test
    void aLoanRunsForTheTimeThatItWasLastGiven() {
        engine.declare("q");
        engine.publish("q", "m");
        LoanId loan = borrow("").get(0);

        engine.pass(LOAN_MILLIS - 1);
        assertThat(settle(loan, 5_000, false)).isEqualTo(Fate.SETTLED);
        engine.reload();
        engine.pass(4_999);
        assertThat(counts()).isEqualTo(new Counts(0, 1, 0));
        engine.pass(1);

        assertThat(counts()).isEqualTo(new Counts(1, 0, 0));
        assertThat(settle(loan, SettleLoans.FINISH, false)).isEqualTo(Fate.LAPSED);
    }

    @Test
    void aPoisonMessageGoesRoundQueuesThatDeadLetterToEachOther() {
        for (List<String> pair : List.of(List.of("a", "b"), List.of("b", "a"))) {
            engine.declare(
                    pair.get(0),
                    "x-delivery-limit",
                    0,
                    "x-dead-letter-exchange",
                    "",
                    "x-dead-letter-routing-key",
                    pair.get(1),
                    "x-dead-letter-strategy",
                    "at-least-once");
        }
        engine.publish("a", "poison");

        engine.settle(engine.get("a"), Outcome.RETURN);
        engine.settle(engine.get("b"), Outcome.RETURN);

        assertThat(engine.drain("a")).containsExactly("poison");
    }

    @Test
    void aLateRenewalDoesNotCountAsAnotherLoan() {
        engine.declare("q");
        engine.publish("q", "m");
        LoanId loan = borrow("").get(0);
        engine.pass(LOAN_MILLIS);

        assertThat(settle(loan, 50, true)).isEqualTo(Fate.SETTLED);
        engine.pass(50);

        assertThat(borrow("")).containsExactly(new LoanId(0, 0, 1));
    }

    @Test
    void eachMessageGoesToTheBorrowerThatHasWaitedLongest() {
        engine.declare("q");
        engine.submit(waiting(7, 100), waiting(8, 5_000), waiting(9, 5_000));
        engine.reload();
        engine.skip(100);

        assertThat(engine.submit()).containsExactly(new Effect.Answer(7, new Borrow.Result(List.of())));
        assertThat(engine.submit(engine.message("q", "m")))
                .filteredOn(Effect.Enclosure.class::isInstance)
                .extracting(effect -> ((Effect.Enclosure) effect).ticket())
                .containsExactly(8L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDeletionIsToldInOneOrderWhetherOrNotTheNodeHasRestarted(boolean restarted) {
        engine.declare("q");
        engine.submit(waiting(7, 5_000), consume());
        if (restarted) {
            engine.reload();
        }

        assertThat(engine.submit(new DeleteQueue("q", false, false)))
                .hasExactlyElementsOfTypes(Effect.ConsumerCancelled.class, Effect.Answer.class, Effect.Count.class);
    }

    @Test
    void aBorrowerNeitherEndsNorProlongsAnAutoDeleteQueue() {
        engine.submit(new DeclareQueue("q", DeclareQueue.Access.SHARED, true, true, Fields.EMPTY), waiting(7, 100));
        engine.pass(100);
        assertThat(engine.view().sharedQueues().names()).containsExactly("q");

        engine.submit(consume(), waiting(8, 100), new Cancel("tag"));

        assertThat(engine.view().sharedQueues().names()).isEmpty();
    }

    @Test
    void anAttemptIsRepeatedOnlyWhileAllItsLoansRun() {
        engine.declare("q", "x-dedup-window", 60_000);
        engine.publish("q", "a", "x-dedup-id", "try");
        engine.publish("q", "b");
        List<LoanId> first = borrow("try");
        engine.reload();

        assertThat(borrow("try")).hasSize(2).isEqualTo(first);
        settle(first.get(0), SettleLoans.FINISH, false);
        assertThat(borrow("try")).isEmpty();
    }

    @Test
    void messagesBehindOthersCountAsDelayedUntilTheirOwnTime() {
        engine.declare("q", "x-ordered-groups", true, "x-default-delay", 1_000);
        for (int sent = 0; sent < 9; sent++) {
            engine.publish("q", "m", "x-group-id", "g" + sent % 2);
            engine.pass(100);
        }

        for (int due = 0; due <= 9; due++) {
            engine.submit();
            assertThat(counts()).isEqualTo(new Counts(due, 0, 9 - due));
            engine.pass(100);
        }
    }

    private List<LoanId> borrow(String attempt) {
        return engine.call(new Borrow(QUEUE, 10, Long.MAX_VALUE, LOAN_MILLIS, 0, attempt)).loans().stream()
                .map(Borrow.Loan::id)
                .toList();
    }

    private Fate settle(LoanId loan, long leftMillis, boolean lenient) {
        return engine.call(new SettleLoans(QUEUE, lenient, List.of(new SettleLoans.Item(loan, leftMillis))))
                .fates()
                .get(0);
    }

    private Counts counts() {
        return engine.view().sharedQueues().counts("q");
    }

    private static Call waiting(long ticket, long waitMillis) {
        return new Call(ticket, new Borrow(QUEUE, 10, Long.MAX_VALUE, LOAN_MILLIS, waitMillis, ""));
    }

    private static Consume consume() {
        return new Consume("q", "tag", false, false, Fields.EMPTY);
    }
}
