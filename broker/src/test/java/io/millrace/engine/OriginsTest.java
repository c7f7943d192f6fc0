package io.millrace.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.Batch;
import io.millrace.engine.command.Command;
import io.millrace.engine.command.Configure;
import io.millrace.engine.command.Connect;
import io.millrace.engine.command.Parcel;
import io.millrace.engine.command.Register;
import io.millrace.engine.command.Submission;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.engine.effect.Effect;
import io.millrace.sim.Dice;
import io.millrace.sim.FakeDisk;
import io.millrace.sim.FakeTableFile;
import io.millrace.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OriginsTest {
    private static final int LEVEL = Engine.FEATURE_LEVEL;

    private final List<Long> disconnected = new ArrayList<>();
    private final Engine engine = new Engine(
            new Store(new FakeDisk(new Dice(1)), new FakeTableFile(), new Store.Sizes(0, 1)),
            (client, effect) -> {
                if (effect instanceof Effect.Disconnected) {
                    disconnected.add(client);
                }
            },
            Set.of());

    @Test
    void retiringANodeEndsItsClientsAndNoOthers() {
        register(1, 1, LEVEL);
        register(2, 1, LEVEL);
        apply(connecting(1, 1, 10));
        apply(connecting(2, 1, 20));

        apply(Submission.retiring(2, 1, true));

        assertThat(disconnected).containsExactly(20L);
        assertThat(engine.origin(1).isLive()).isTrue();
        assertThat(engine.origin(2).isLive()).isFalse();
    }

    @Test
    void whatARetiredIncarnationStillSendsIsIgnored() {
        register(1, 1, LEVEL);
        apply(Submission.retiring(1, 1, true));

        apply(connecting(1, 1, 10));
        register(1, 2, LEVEL);

        assertThat(disconnected)
                .as("the clients that the next incarnation ends")
                .isEmpty();
    }

    @Test
    void aLateRetirementSparesTheNextIncarnation() {
        register(1, 1, LEVEL);
        register(1, 2, LEVEL);
        apply(connecting(1, 2, 10));

        apply(Submission.retiring(1, 1, true));

        assertThat(disconnected).isEmpty();
        assertThat(engine.origin(1).isLive()).isTrue();
    }

    @Test
    void theFeatureLevelRisesOnlyWhenEveryMemberHasIt() {
        register(1, 1, LEVEL);
        register(2, 1, LEVEL);

        register(1, 2, LEVEL + 1);
        apply(Submission.retiring(2, 1, true));
        assertThat(engine.featureLevel()).isEqualTo(LEVEL);

        assertRaisesTheLevel(() -> register(2, 2, LEVEL + 1));
    }

    @Test
    void aNodeThatHasLeftHoldsNoFeatureLevelBack() {
        register(1, 1, LEVEL);
        register(2, 1, LEVEL + 1);

        assertRaisesTheLevel(() -> apply(Submission.retiring(1, 1, false)));
    }

    /** This release lacks the next level, and so stops as soon as the cluster has reached it. */
    private static void assertRaisesTheLevel(Runnable action) {
        assertThatThrownBy(action::run).rootCause().hasMessageContaining("at feature level " + (LEVEL + 1));
    }

    private void register(int node, long incarnation, int level) {
        List<Command> commands =
                List.of(new Register(level), new Configure(List.of("/"), 0, 1_000, StreamRules.STANDARD));
        apply(new Submission(node, incarnation, 0, List.of(new Parcel(Parcel.NO_CLIENT, Parcel.NO_SESSION, commands))));
    }

    /** An incarnation's first submission after its registration. */
    private static Submission connecting(int node, long incarnation, long client) {
        return new Submission(
                node,
                incarnation,
                1,
                List.of(new Parcel(client, Parcel.NO_SESSION, List.of(new Connect("/", "guest")))));
    }

    private void apply(Submission submission) {
        engine.apply(
                engine.appliedIndex() + 1, new Batch(0, engine.appliedIndex(), engine.digest(), List.of(submission)));
    }
}
