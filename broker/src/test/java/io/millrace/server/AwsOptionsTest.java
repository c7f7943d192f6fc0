package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AwsOptionsTest {
    @ParameterizedTest
    @CsvSource({"aws.region, us-east-1, false", "aws.allow-anonymous, true, true", "dev, true, true"})
    void withAnAdministratorAnonymousClientsNeedLeave(String key, String value, boolean allowed) {
        AwsOptions options = options(Map.of("bind", "0.0.0.0", "admin.user", "a", "admin.password", "b", key, value));

        assertThat(options.frontEnd().allowsAnonymous()).isEqualTo(allowed);
    }

    @ParameterizedTest
    @CsvSource({"aws.account, 123", "aws.region, US East", "aws.virtual-host, absent", "aws.request-timeout, 1ms"})
    void aBadValueIsRefusedByName(String key, String value) {
        assertThatThrownBy(() -> options(Map.of(key, value))).hasMessageContaining(key);
    }

    @Test
    void thePortMovesWithTheOthersAndCanBeSwitchedOff() {
        assertThat(options(Map.of("port-offset", "10")).ports().plain()).isEqualTo(4576);
        assertThat(options(Map.of("aws.enabled", "false")).ports().plain()).isNull();
    }

    private static AwsOptions options(Map<String, String> flags) {
        return ServerOptions.of(new Settings(flags, Map.of(), null)).aws();
    }
}
