package io.millrace.cli;

import io.millrace.admin.browse.LoanApi;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code millrace receive}. A message is acknowledged only after it was printed. */
@Command(
        name = "receive",
        description = "Take messages from a queue and print them, one on each line. Only --json is exact.",
        footer = {
            "%nExamples:",
            "  millrace receive invoices",
            "  millrace receive invoices --count 1000 --wait 5s --json"
        })
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class ReceiveCommand implements Callable<Integer> {
    private static final int MAX_PER_REQUEST = 100;

    @Mixin
    private Subject subject;

    @Mixin
    private Output out;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "COUNT",
            converter = Arguments.Positive.class,
            description = "How many at most. Default: 1.")
    private long count = 1;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            converter = Arguments.Millis.class,
            description = "End when none has come for this long. Default: 0s.")
    private long waitMillis;

    @Override
    public Integer call() throws InterruptedException {
        QueueClient queue = subject.client();
        long received = 0;
        long leftMillis = waitMillis;
        while (received < count) {
            int pollMillis = (int) Math.min(leftMillis, LoanApi.MAX_WAIT_MILLIS);
            LoanApi.Wish wish = new LoanApi.Wish((int) Math.min(count - received, MAX_PER_REQUEST), pollMillis);
            List<LoanApi.Loan> loans =
                    queue.post("loans", wish, LoanApi.Loans.class).loans();
            if (loans.isEmpty() && leftMillis == pollMillis) {
                break;
            }
            leftMillis = loans.isEmpty() ? leftMillis - pollMillis : waitMillis;
            received += printAndSettle(queue, loans);
        }
        if (received == 0) {
            throw new IllegalStateException("no message is ready");
        }
        return ExitCode.OK;
    }

    private int printAndSettle(QueueClient queue, List<LoanApi.Loan> loans) throws InterruptedException {
        if (loans.isEmpty()) {
            return 0;
        }
        loans.forEach(loan -> out.either(loan.message(), Words.body(loan.message())));
        boolean isLost = out.isBroken();
        LoanApi.Settlement settlement = new LoanApi.Settlement(
                loans.stream().map(LoanApi.Loan::receipt).toList(),
                isLost ? LoanApi.Verdict.RETURN : LoanApi.Verdict.ACCEPT);
        long settled =
                queue.post("settlements", settlement, LoanApi.Settled.class).settled();
        if (isLost) {
            throw new IllegalStateException(
                    "the output is closed, so " + Words.messages(loans.size()) + " went back to the queue");
        }
        if (settled < loans.size()) {
            out.remark("Printing took too long, so " + Words.messages(loans.size() - settled)
                    + " will be delivered again.");
        }
        return loans.size();
    }
}
