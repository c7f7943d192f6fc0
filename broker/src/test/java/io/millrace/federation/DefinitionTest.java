package io.millrace.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.admin.Json;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefinitionTest {
    @ParameterizedTest
    @CsvSource({
        "amqp://, amqp://, /",
        "amqp:///a%2Fb, amqp:///a%2Fb, a/b",
        "amqp://u:p%40+@mq_1.example/%2f?heartbeat=5, amqp://mq_1.example:5672, /",
        "amqps://u:p@[::1]/v, amqps://[::1]:5671/v, v"
    })
    void aUriIsShownWithoutItsLogin(String text, String shown, String virtualHost) {
        BrokerUri uri = BrokerUri.parse(text);

        assertThat(uri).hasToString(shown);
        assertThat(uri.virtualHost()).isEqualTo(virtualHost);
    }

    @ParameterizedTest
    @CsvSource({"5, 0, 5", "5, 1, 5", "5, 3, 20", "1, 1000, 3600", "7200, 9, 7200", "0, 9, 0"})
    void aLinkThatGetsNothingThroughWaitsLonger(int delay, int fruitlessAttempts, long seconds) {
        String terms = "{'src-uri':'amqp://','src-queue':'q','dest-uri':'amqp://','reconnect-delay':" + delay + "}";

        assertThat(Definition.read(Json.tree(terms.replace('\'', '"'))).secondsBeforeRetry(fruitlessAttempts))
                .isEqualTo(seconds);
    }

    @Test
    void everyPairOfUrisGetsItsTurn() {
        Definition definition =
                read("'src-uri':['amqp:///a','amqp:///b'],'src-queue':'q','dest-uri':['amqp:///c','amqp:///d']");

        assertThat(IntStream.range(0, 8)
                        .mapToObj(attempt -> definition.source().uri(attempt).virtualHost()
                                + definition
                                        .destination()
                                        .uri(definition.destinationTurn(attempt))
                                        .virtualHost()))
                .startsWith("ac", "bd")
                .contains("ad", "bc");
    }

    @Test
    void aKeyThatAmqpCannotSayIsRefused() {
        String terms = "'src-uri':'amqp://','src-queue':'q','dest-uri':'amqp://','dest-queue-args':{'a':[{'%s':1}]}";
        String tooLong = "\u00fc".repeat(128);

        assertThat(read(terms.formatted("k".repeat(255)))
                        .destination()
                        .queueArguments()
                        .toString())
                .contains("k".repeat(255));
        assertThatThrownBy(() -> read(terms.formatted(tooLong)))
                .hasMessageContainingAll("dest-queue-args", "255 bytes", tooLong);
    }

    @Test
    void aPasswordIsDecoded() {
        assertThat(BrokerUri.parse("amqp://u:p%40+:@host").password()).isEqualTo("p@+:");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "'dest-uri':'http://u:secret@host' | dest-uri must be like",
                "'dest-uri':'amqp://u:secret@x@host' | percent-encoded",
                "'dest-uri':'amqp://u:secret%@host' | broken percent-escape",
                "'dest-uri':'amqp://u:secret@' | has no host",
                "'dest-uri':'amqp://host:99999' | port",
                "'dest-uri':'amqps://host?password=secret' | has a parameter other than",
                "'dest-uri':'amqps://host?verify=verify_none' | cannot turn verification off",
                "'dest-uri':'amqp://host?cacertfile=ca.pem' | must begin with amqps://",
                "'dest-uri':[] | a URI or a list",
                "'dest-queue':'q' | dest-uri is missing",
                "'dest-uri':'amqp://','dest-protocol':'amqp10' | dest-protocol must be amqp091",
                "'dest-uri':'amqp://','src-exchange':'x' | exclude each other",
                "'dest-uri':'amqp://','src-prefetch-count':70000 | from 0 to 65535",
                "'dest-uri':'amqp://','delete-after':'soon' | never or queue-length",
                "'dest-uri':'amqp://','publish-properties':{'priority':'high'} | priority must be a whole number",
                "'dest-uri':'amqp://','src-consumer-args':{'x-stream-offset':0,'x-selector':'a=1'} | cannot have x-selector",
                "'dest-uri':'amqp://','dest-qeue':'q' | no key 'dest-qeue'"
            })
    void aBadDefinitionIsRefusedByName(String terms, String fault) {
        JsonNode value = Json.tree(("{'src-uri':'amqp://','src-queue':'q'," + terms + "}").replace('\'', '"'));

        assertThatThrownBy(() -> Definition.read(value))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(fault)
                .hasMessageNotContaining("secret");
    }

    private static Definition read(String terms) {
        return Definition.read(Json.tree(("{" + terms + "}").replace('\'', '"')));
    }
}
