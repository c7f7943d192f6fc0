package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @TempDir
    private Path folder;

    @Test
    void aFlagBeatsAVariableWhichBeatsTheFile() throws IOException {
        Path file = file("amqp { port = 1, max-channels = 1, max-connections = 1 }");
        Map<String, String> environment = Map.of("MILLRACE_AMQP_PORT", "2", "MILLRACE_AMQP_MAX_CHANNELS", "2");

        ServerOptions options = ServerOptions.of(new Settings(Map.of("amqp.port", "3"), environment, file));

        assertThat(List.of(
                        options.amqpPorts().plain(),
                        options.amqp().maxChannels(),
                        options.amqp().maxConnections()))
                .containsExactly(3, 2, 1);
    }

    @Test
    void theDefaultIsGuestOnLoopback() {
        ServerOptions options = options(Map.of());

        assertThat(options.addresses()).isNotEmpty().allMatch(InetAddress::isLoopbackAddress);
        assertThat(options.logins().user()).isEqualTo("guest");
        assertThat(options.amqpPorts().plain()).isEqualTo(5672);
    }

    @Test
    void anotherAddressNeedsAnAdministratorOrDev() {
        assertThatThrownBy(() -> options(Map.of("bind", "0.0.0.0"))).hasMessageContaining("--dev");
        assertThat(options(Map.of("bind", "0.0.0.0", "dev", "true")).logins().user())
                .isEqualTo("guest");
        assertThat(options(Map.of("bind", "0.0.0.0", "admin.user", "a", "admin.password", "b"))
                        .logins()
                        .user())
                .isEqualTo("a");
    }

    @Test
    void aPortCanBeMovedOrSwitchedOff() {
        assertThat(options(Map.of("port-offset", "10")).amqpPorts().plain()).isEqualTo(5682);
        assertThat(options(Map.of("amqp.enabled", "Off")).amqpPorts().plain()).isNull();
        assertThat(options(Map.of("port-offset", "10")).httpPorts().plain()).isEqualTo(15682);
        assertThat(options(Map.of("port-offset", "10", "http.port", "0"))
                        .httpPorts()
                        .plain())
                .isZero();
        assertThat(options(Map.of("http.enabled", "false")).httpPorts().plain()).isNull();
    }

    @Test
    void anUnknownSettingSuggestsTheNearest() {
        assertThatThrownBy(() -> options(Map.of("amqp.hartbeat", "1s")))
                .hasMessage("unknown setting 'amqp.hartbeat' (flag); did you mean 'amqp.heartbeat'?");
    }

    @Test
    void theVariablesThatKubernetesAddsAreIgnored() {
        Map<String, String> added = Map.of("MILLRACE_SERVICE_HOST", "x", "MILLRACE_AMQP_PORT", "tcp://service:1");

        assertThat(ServerOptions.of(new Settings(Map.of(), added, null))
                        .amqpPorts()
                        .plain())
                .isEqualTo(5672);
    }

    @ParameterizedTest
    @CsvSource({
        "30s, 30000",
        "30 s, 30000",
        "30sec, 30000",
        "5min, 300000",
        "5 Minutes, 300000",
        "1h30m, 5400000",
        "1h 30m, 5400000",
        "1.5h, 5400000",
        "PT30S, 30000",
        "P1D, 86400000",
        "250ms, 250",
        "2 days, 172800000",
        "0, 0"
    })
    void durationsAreReadInTheirUsualSpellings(String text, long millis) {
        assertThat(options(Map.of("consumer-timeout", text)).engine().leaseTimeoutMillis())
                .isEqualTo(millis);
    }

    @ParameterizedTest
    @CsvSource({
        "4096, 4096",
        "64KiB, 65536",
        "64 kib, 65536",
        "64K, 65536",
        "64KB, 64000",
        "1.5MiB, 1572864",
        "2Gi, 2147483648",
        "9 bytes, 9"
    })
    void sizesAreReadInTheirUsualSpellings(String text, long bytes) {
        assertThat(options(Map.of("disk.reserve", text)).diskReserveBytes()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "consumer-timeout, 1800",
        "consumer-timeout, 1e3",
        "consumer-timeout, 0.5ms",
        "consumer-timeout, -1s",
        "consumer-timeout, '1,5h'",
        "consumer-timeout, 1:30",
        "consumer-timeout, 1h30",
        "consumer-timeout, 1 month",
        "consumer-timeout, 99999999999999999999d",
        "consumer-timeout, P999999999999D",
        "amqp.heartbeat, 1500ms",
        "max-message-size, 1GiB",
        "max-message-size, '1,024'",
        "disk.reserve, 10%",
        "disk.reserve, 99999999999EiB",
        "amqp.port, 65536",
        "http.port, -1",
        "node-id, 0",
        "node-id, 10000",
        "port-offset, 60000",
        "dev, maybe",
        "virtual-hosts, ''",
        "recovery.skip-commands, 7"
    })
    void aBadValueIsRefusedByName(String key, String value) {
        assertThatThrownBy(() -> options(Map.of(key, value)))
                .isInstanceOf(BadSettingException.class)
                .hasMessageStartingWith(key + " (flag) is '" + value + "', but must be ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void anyLineEndingAndAByteOrderMarkAreRead(String end) throws IOException {
        Settings settings = read("\uFEFF# A comment" + end + "amqp.port = 7 # and another" + end);

        assertThat(settings.text(Setting.AMQP_PORT)).isEqualTo("7");
        assertThat(settings.source(Setting.AMQP_PORT)).endsWith(".conf:2");
    }

    @Test
    void valuesStayAsTheyWereTyped() throws IOException {
        Settings settings = read("virtual-hosts = [007, 1.10]\namqp.version = 4.20\nadmin.password = \"a#b='c'//d\"");

        assertThat(settings.list(Setting.VIRTUAL_HOSTS)).containsExactly("007", "1.10");
        assertThat(settings.text(Setting.AMQP_VERSION)).isEqualTo("4.20");
        assertThat(settings.text(Setting.ADMIN_PASSWORD)).isEqualTo("a#b='c'//d");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "admin.password = secret#1",
                "admin.password = secret//1",
                "admin.password = 'secret'",
                "admin.password =",
                "include \"more.conf\"",
                "amqp.prot = 1",
                "amqp.max_channels = 1"
            })
    void aLineThatCouldBeMisreadIsRefusedByItsNumber(String line) {
        assertThatThrownBy(() -> read("amqp.max-channels = 5\n" + line + "\ndev = true\n"))
                .isInstanceOf(BadSettingException.class)
                .hasMessageContaining("millrace.conf:2")
                .hasMessageNotContaining("secret");
    }

    @Test
    void aMissingFileOrAnotherEncodingIsRefused() throws IOException {
        Path latin = Files.writeString(folder.resolve("latin.conf"), "admin.user = zoë", StandardCharsets.ISO_8859_1);

        assertThatThrownBy(() -> new Settings(Map.of(), Map.of(), latin)).hasMessageContaining("UTF-8");
        assertThatThrownBy(() -> new Settings(Map.of(), Map.of(), folder.resolve("none")))
                .hasMessageContaining("no such file");
    }

    private static ServerOptions options(Map<String, String> flags) {
        return ServerOptions.of(new Settings(flags, Map.of(), null));
    }

    private Settings read(String text) throws IOException {
        return new Settings(Map.of(), Map.of(), file(text));
    }

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("millrace.conf"), text);
    }
}
