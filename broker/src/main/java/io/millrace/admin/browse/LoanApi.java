package io.millrace.admin.browse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.millrace.admin.Response;
import io.millrace.engine.command.queue.Borrow;
import io.millrace.engine.command.queue.LoanId;
import io.millrace.engine.command.queue.MessageState;
import io.millrace.engine.command.queue.QueueRef;
import io.millrace.engine.command.queue.Ref;
import io.millrace.engine.command.queue.SettleLoans;
import io.millrace.message.Message;
import io.millrace.node.browse.Sighting;
import io.netty.handler.codec.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lends messages until they are settled, so that a receiver that fails loses none. */
public final class LoanApi {
    public static final int MAX_COUNT = 500;
    public static final int MAX_WAIT_MILLIS = 20_000;

    private static final long LOAN_MILLIS = 60_000;
    private static final long MAX_WEIGHT = 2 << 20;
    private static final Pattern RECEIPT = Pattern.compile("([0-9]{1,3}):([0-9]{1,18}):([0-9]{1,9})");

    /** A count of 0 means one. */
    public record Wish(
            @JsonSetter(nulls = Nulls.AS_EMPTY) int count,
            @JsonSetter(nulls = Nulls.AS_EMPTY) int waitMillis) {}

    public record Loan(String receipt, MessageReport message) {}

    public record Loans(List<Loan> loans) {}

    public enum Verdict {
        ACCEPT,
        RETURN
    }

    public record Settlement(List<String> receipts, Verdict outcome) {}

    /** A loan that had run out is not settled. */
    public record Settled(long settled) {}

    private LoanApi() {}

    static void addTo(BrowseRoutes routes) {
        routes.add(HttpMethod.POST, "loans", LoanApi::lend);
        routes.add(HttpMethod.POST, "settlements", LoanApi::settle);
    }

    private static CompletableFuture<Response> lend(QueueCall call) {
        Wish wish = call.body(Wish.class, "{\"count\":1,\"wait_millis\":0}");
        if (wish.count() < 0
                || wish.count() > MAX_COUNT
                || wish.waitMillis() < 0
                || wish.waitMillis() > MAX_WAIT_MILLIS) {
            throw QueueCall.bad(
                    "count is " + MAX_COUNT + " at most, and wait_millis " + MAX_WAIT_MILLIS + "; neither is negative");
        }
        call.request().sender().room().requireSome();
        Borrow borrow = new Borrow(
                QueueRef.named(call.queue()),
                Math.max(1, wish.count()),
                MAX_WEIGHT,
                LOAN_MILLIS,
                wish.waitMillis(),
                "");
        List<Message> messages = new ArrayList<>();
        return call.answer(
                caller -> caller.call(borrow, messages),
                result -> new Loans(IntStream.range(0, messages.size())
                        .mapToObj(i -> loan(result.loans().get(i), messages.get(i)))
                        .toList()));
    }

    private static Loan loan(Borrow.Loan loan, Message message) {
        Ref ref = new Ref(loan.id().level(), loan.id().offset());
        Sighting lent = new Sighting(
                ref,
                MessageState.IN_FLIGHT,
                loan.arrivalMillis(),
                message,
                message.body().size(),
                loan.id().returns(),
                0,
                "");
        return new Loan(ref + ":" + loan.id().returns(), MessageReport.of(lent));
    }

    private static CompletableFuture<Response> settle(QueueCall call) {
        Settlement settlement = call.body(Settlement.class, "{\"receipts\":[\"0:17:0\"],\"outcome\":\"accept\"}");
        if (settlement.receipts().size() > MAX_COUNT) {
            throw QueueCall.bad("one request settles " + MAX_COUNT + " loans at most");
        }
        long leftMillis = settlement.outcome() == Verdict.ACCEPT ? SettleLoans.FINISH : 0;
        List<SettleLoans.Item> items = settlement.receipts().stream()
                .map(receipt -> new SettleLoans.Item(loanOf(receipt), leftMillis))
                .toList();
        return call.answer(
                caller -> caller.call(new SettleLoans(QueueRef.named(call.queue()), false, items)),
                result -> new Settled(result.fates().stream()
                        .filter(SettleLoans.Fate.SETTLED::equals)
                        .count()));
    }

    private static LoanId loanOf(String receipt) {
        Matcher parts = RECEIPT.matcher(receipt);
        if (!parts.matches()) {
            throw QueueCall.bad("a receipt must be as a loan gave it");
        }
        return new LoanId(
                Integer.parseInt(parts.group(1)), Long.parseLong(parts.group(2)), Integer.parseInt(parts.group(3)));
    }
}
