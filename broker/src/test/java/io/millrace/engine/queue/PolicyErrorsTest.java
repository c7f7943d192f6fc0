package io.millrace.engine.queue;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.engine.command.policy.ChangePolicy;
import io.millrace.engine.command.policy.Policy;
import io.millrace.sim.Messages;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyErrorsTest {
    @ParameterizedTest
    @ValueSource(strings = {"retry-multiplier", "overflow", "max-length", "dead-letter-exchange"})
    void aKeyIsNamedAsItWasWritten(String key) {
        Policy policy = new Policy(".*", Policy.Scope.QUEUES, 0, Messages.fields(key, -1));

        assertThatThrownBy(() -> new SteppedEngine().call(new ChangePolicy(false, "p", policy)))
                .hasMessageContaining("arg '" + key + "'");
    }
}
