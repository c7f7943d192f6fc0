package io.millrace.sim;

import io.millrace.engine.command.AttachError;
import io.millrace.engine.command.Barrier;
import io.millrace.engine.command.Call;
import io.millrace.engine.command.Cancel;
import io.millrace.engine.command.CloseSession;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Commit;
import io.millrace.engine.command.CommitAcross;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Consume;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.DeleteExchange;
import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.FailSession;
import io.millrace.engine.command.Get;
import io.millrace.engine.command.InspectExchange;
import io.millrace.engine.command.InspectQueue;
import io.millrace.engine.command.OpenSession;
import io.millrace.engine.command.Outcome;
import io.millrace.engine.command.Publish;
import io.millrace.engine.command.PurgeQueue;
import io.millrace.engine.command.Refusal;
import io.millrace.engine.command.RenewLease;
import io.millrace.engine.command.ReviewCredit;
import io.millrace.engine.command.Rollback;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.command.SetCredit;
import io.millrace.engine.command.SetPrefetch;
import io.millrace.engine.command.Settle;
import io.millrace.engine.command.SettleRun;
import io.millrace.engine.effect.Effect;
import io.millrace.message.Address;
import io.millrace.message.Envelope;
import io.millrace.message.Fields;
import io.millrace.message.Message;
import io.millrace.message.Stamp;
import io.millrace.message.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Commands that a front end would let through but no sane client sends, in search of one that throws. */
final class Nonsense {
    static final String HOST = "wild";
    static final List<String> NAMES = List.of(
            "q0",
            "q1",
            "q2",
            "q3",
            "direct",
            "topic",
            "headers",
            "",
            "amq.topic",
            "amq.x",
            "x-consistent-hash",
            Declarations.DELAYING,
            "1",
            "#.*..#",
            "ü".repeat(127));

    private static final List<String> ARGUMENTS = List.of(
            "x-message-ttl",
            "x-expires",
            "x-max-length",
            "x-max-length-bytes",
            "x-overflow",
            "x-max-priority",
            "x-delivery-limit",
            "x-queue-type",
            "x-dead-letter-exchange",
            "x-dead-letter-routing-key",
            "x-dead-letter-strategy",
            "x-single-active-consumer",
            "x-consumer-timeout",
            "x-priority",
            "x-credit",
            "x-count-returns",
            "x-sole-selector",
            "x-sticky-groups",
            "x-link-stamps",
            "x-selector",
            "x-stream-offset",
            "x-expected-offset",
            "x-source-stream",
            "x-default-delay",
            "x-retry-delay",
            "x-retry-multiplier",
            "x-retry-max-delay",
            "x-poison-action",
            "x-priority-share",
            "x-dedup-window",
            "x-dedup-id",
            "x-ordered-groups",
            "x-group-id",
            "x-catch-all",
            "x-delay",
            "x-delayed-type",
            "hash-header",
            "x-match",
            "x-death",
            "alternate-exchange",
            "");

    /** Notes which kinds of request get as far as being carried out. */
    static final class Reach implements Check {
        private final Sightings sightings;
        private final Set<Long> clients = new HashSet<>();

        Reach(Sightings sightings) {
            this.sightings = sightings;
        }

        @Override
        public void observe(Step step) {
            if (step.command() instanceof Connect connect
                    && connect.virtualHost().equals(HOST)) {
                clients.add(step.client());
            } else if (step.command() instanceof Connect) {
                clients.remove(step.client());
            } else if (step.command() instanceof Call call && clients.contains(step.client())) {
                if (step.effects().stream()
                                .noneMatch(heard -> heard.effect() instanceof Effect.Answer answer
                                        && answer.reply() instanceof Refusal)
                        && !step.effects().isEmpty()) {
                    sightings.noteNonsenseCarriedOut(call.request().kind());
                }
            }
        }
    }

    private final Dice dice;
    private final Messages messages;
    private final NonsenseRequests requests;

    Nonsense(Dice dice, Messages messages) {
        this.dice = dice;
        this.messages = messages;
        this.requests = new NonsenseRequests(dice, () -> publish().message(), () -> fields(0));
    }

    Command command() {
        return switch (dice.pick(Command.Kind.values())) {
            case ANNOUNCE, CALL -> call();
            // The node sends these itself, so their turns go to the commands with the most to get wrong.
            case REGISTER, RETIRE, CONFIGURE, CONNECT, DECLARE_QUEUE ->
                dice.oneIn(3)
                        ? specialQueue()
                        : new DeclareQueue(
                                name(), dice.pick(DeclareQueue.Access.values()), dice.flip(), dice.flip(), fields(0));
            case DISCONNECT, GRANT_WINDOW, PUBLISH -> publish();
            case OPEN_SESSION -> new OpenSession(dice.flip());
            case CLOSE_SESSION -> new CloseSession();
            case FAIL_SESSION -> new FailSession(new Refusal(dice.pick(Refusal.Reason.values()), name()));
            case BARRIER -> new Barrier();
            case SET_PREFETCH -> new SetPrefetch(dice.pick(0, 1, 65_535), dice.pick(SetPrefetch.Scope.values()));
            case DECLARE_EXCHANGE ->
                new DeclareExchange(name(), name(), dice.flip(), dice.flip(), dice.flip(), fields(0));
            case INSPECT_EXCHANGE -> new InspectExchange(name());
            case DELETE_EXCHANGE -> new DeleteExchange(name(), dice.flip());
            case INSPECT_QUEUE -> new InspectQueue(name());
            case DELETE_QUEUE -> new DeleteQueue(name(), dice.flip(), dice.flip());
            case PURGE_QUEUE -> new PurgeQueue(name());
            case SET_BINDING -> new SetBinding(dice.flip(), name(), name(), dice.flip(), name(), fields(0));
            case CONSUME -> new Consume(name(), name(), dice.flip(), dice.flip(), fields(0));
            case CANCEL -> new Cancel(name());
            case GET -> new Get(name(), dice.flip());
            case SETTLE -> new Settle(number(), dice.flip(), dice.pick(Outcome.values()), dice.flip());
            case COMMIT ->
                new Commit(Stream.generate(this::publish).limit(dice.below(3)).toList());
            case SET_CREDIT -> new SetCredit(name(), number());
            case REVIEW_CREDIT -> new ReviewCredit(name(), dice.flip());
            case SETTLE_RUN -> settleRun();
            case COMMIT_ACROSS ->
                new CommitAcross(
                        new Commit(List.of(publish())), List.of(new CommitAcross.Part(dice.below(3), settleRun())));
            case ATTACH_ERROR -> new AttachError(number(), name(), dice.flip());
            case RENEW_LEASE -> new RenewLease(number());
            case ROLLBACK -> new Rollback();
        };
    }

    Call call() {
        return new Call(0, requests.next());
    }

    NonsenseRequests requests() {
        return requests;
    }

    private SettleRun settleRun() {
        long first = number();
        return new SettleRun(first, dice.flip() ? first : number(), dice.pick(Outcome.values()), fields(0));
    }

    private Publish publish() {
        Address address = new Address(name(), name(), List.of(name()), dice.flip() ? List.of() : List.of(name()));
        long ttlMillis = dice.pick(Envelope.NO_TTL, 0L, Envelope.MAX_TTL_MILLIS);
        Message message = messages.create(address, fields(0), dice.below(256), ttlMillis, dice.bytes(dice.below(3)));
        return new Publish(
                dice.oneIn(4) ? Stamp.add(message, 1, dice.below(2), dice.below(3), 0) : message,
                dice.flip(),
                dice.flip());
    }

    /** Chance alone would hardly ever give these. */
    private DeclareQueue specialQueue() {
        Fields arguments =
                dice.flip() ? Messages.fields("x-queue-type", "stream") : Messages.fields("x-catch-all", true);
        return new DeclareQueue(dice.among(NonsenseRequests.NAMES), DeclareQueue.Access.SHARED, true, false, arguments);
    }

    private String name() {
        return dice.among(NAMES);
    }

    private long number() {
        return dice.pick(
                0L, 0L, 1L, 2L, 64L, 255L, -1L, 1L << 32, Envelope.MAX_TTL_MILLIS, Long.MAX_VALUE, Long.MIN_VALUE);
    }

    private Fields fields(int depth) {
        Fields fields = Fields.EMPTY;
        for (int left = depth > 2 ? 0 : dice.below(3); left > 0; left--) {
            fields = fields.with(dice.among(ARGUMENTS), dice.flip() ? Value.of(number()) : value(depth + 1));
        }
        return fields;
    }

    private Value value(int depth) {
        Value.Type type = dice.oneIn(3) ? Value.Type.TEXT : dice.pick(Value.Type.values());
        return switch (type) {
            case TEXT -> dice.oneIn(5) ? new Value.Octets(type, dice.bytes(dice.pick(3, 300))) : Value.of(name());
            case BYTES -> new Value.Octets(type, dice.bytes(2));
            case ARRAY -> new Value.Array(List.of(fields(depth)));
            case TABLE -> fields(depth);
            default -> new Value.Scalar(type, number());
        };
    }
}
