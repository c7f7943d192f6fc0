package io.millrace.protocol.kafka.admin;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.protocol.kafka.KafkaFixture;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.BeforeEach;

abstract class AdminFixture extends KafkaFixture {
    Admin admin;

    @BeforeEach
    void connect() {
        admin = admin();
    }

    static void assertRefused(KafkaFuture<?> attempt, Errors error, String words) {
        assertThatThrownBy(attempt::get)
                .cause()
                .isExactlyInstanceOf(error.exception().getClass())
                .hasMessageContaining(words);
    }

    String topic(int partitions, Map<String, String> configs) throws Exception {
        String name = fresh("topic");
        create(new NewTopic(name, partitions, (short) 1).configs(configs)).get();
        return name;
    }

    KafkaFuture<Void> create(NewTopic topic) {
        return admin.createTopics(List.of(topic)).all();
    }

    Config configs(ConfigResource resource) throws Exception {
        return admin.describeConfigs(List.of(resource), new DescribeConfigsOptions().includeSynonyms(true))
                .values()
                .get(resource)
                .get();
    }
}
