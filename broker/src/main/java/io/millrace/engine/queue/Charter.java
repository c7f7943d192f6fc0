package io.millrace.engine.queue;

import static io.millrace.engine.command.Refusal.Reason.PRECONDITION_FAILED;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.DeclareQueue;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.command.queue.QueueChange;
import io.millrace.engine.view.Ruling;
import io.millrace.message.Fields;
import org.jspecify.annotations.Nullable;

/**
 * All that a queue has been told of itself, and the options that follow from that.
 *
 * @param overrides the arguments that count in place of the declaration's
 */
record Charter(DeclareQueue declaration, Fields overrides, Ruling ruling, Profile profile, QueueOptions options) {
    static Charter of(DeclareQueue declaration, QueueOptions options, long nowMillis) {
        return new Charter(declaration, Fields.EMPTY, Ruling.NONE, Profile.at(nowMillis), options);
    }

    static Charter read(Decoder in, HostPolicies policies) {
        DeclareQueue declaration = DeclareQueue.read(in);
        Fields overrides = Fields.read(in);
        Profile profile = Profile.read(in);
        Ruling ruling = policies.share(Ruling.read(in));
        return new Charter(
                declaration,
                overrides,
                ruling,
                profile,
                QueueOptions.of(declaration, overrides, ruling, declaration.name()));
    }

    void write(Encoder out) {
        declaration.write(out);
        overrides.write(out);
        profile.write(out);
        ruling.write(out);
    }

    /** Refuses a change to those that shape what the queue has stored. */
    Charter overridden(Fields arguments, String description, long nowMillis) {
        QueueOptions next = QueueOptions.of(declaration, arguments, ruling, description);
        if (!next.storesLike(options)) {
            throw PRECONDITION_FAILED.because("x-queue-type, x-ordered-groups, x-catch-all and x-source-stream of "
                    + description + " cannot change");
        }
        return new Charter(declaration, arguments, ruling, profile.revised(nowMillis), next);
    }

    Charter under(Ruling next, String description) {
        return new Charter(
                declaration, overrides, next, profile, QueueOptions.of(declaration, overrides, next, description));
    }

    Charter relabelled(QueueChange change) {
        return new Charter(declaration, overrides, ruling, profile.relabelled(change), options);
    }

    /** Whether the queue is a stream's consumer's own. */
    boolean isTap() {
        return declaration.access() == DeclareQueue.Access.TAP;
    }

    /** Null for a queue that no policy governs. */
    Policy.@Nullable Scope scope() {
        if (isTap() || Inventory.isBrokers(declaration.name())) {
            return null;
        }
        return options.type().equals("quorum") ? Policy.Scope.QUORUM_QUEUES : Policy.Scope.CLASSIC_QUEUES;
    }
}
