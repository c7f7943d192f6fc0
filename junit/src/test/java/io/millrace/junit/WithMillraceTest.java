package io.millrace.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.embedded.Millrace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@WithMillrace(settings = "aws.enabled=false")
class WithMillraceTest {
    private static final List<Millrace> USED = new ArrayList<>();

    @AfterAll
    static void everyBrokerIsClosed() {
        assertThat(USED)
                .isNotEmpty()
                .allSatisfy(broker -> assertThatThrownBy(() -> broker.advanceClock(Duration.ZERO))
                        .hasMessage("the broker has stopped"));
    }

    @Nested
    class AskedForByTests {
        private Millrace prepared;

        @BeforeEach
        void prepare(Millrace broker) {
            prepared = broker;
        }

        @RepeatedTest(2)
        void eachTestHasItsOwn(Millrace broker) {
            assertThat(broker).isSameAs(prepared).isNotIn(USED);
            assertThatThrownBy(broker::awsEndpoint).hasMessageContaining("switch aws off");
            USED.add(broker);
        }
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class AskedForBeforeAll {
        private Millrace shared;

        @BeforeAll
        void prepare(Millrace broker) {
            shared = broker;
            USED.add(broker);
        }

        @RepeatedTest(2)
        void theTestsShareIt(Millrace broker) {
            broker.advanceClock(Duration.ofSeconds(1));

            assertThat(broker).isSameAs(shared);
        }

        @Test
        @WithMillrace(settings = "kafka.enabled = false")
        void aTestWithMoreSettingsHasItsOwn(Millrace broker) {
            assertThatThrownBy(broker::kafkaBootstrapServers).hasMessageContaining("switch kafka off");
            assertThatThrownBy(broker::awsEndpoint).hasMessageContaining("switch aws off");
            USED.add(broker);
        }
    }
}
