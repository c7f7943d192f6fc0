package io.millrace.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.message.Fields;
import io.millrace.message.amqp091.FieldReader;
import io.millrace.message.amqp091.FieldWriter;
import io.millrace.sim.FuzzInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

/** It calls the parser alone, so nothing is dialled. */
class ShovelFuzzTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void aDefinitionIsRefusedOrCanBeSaidInAmqp(byte[] input) {
        Definition definition;
        try {
            definition = Definition.read(JSON.readTree(FuzzInput.bytes(input)));
        } catch (IOException | IllegalArgumentException e) {
            assertThat(e).isNotInstanceOf(NumberFormatException.class).message().isNotBlank();
            return;
        }
        definition
                .uris()
                .forEach(uri -> assertThat(BrokerUri.parse(uri.toString()).virtualHost())
                        .isEqualTo(uri.virtualHost()));
        for (Fields table : List.of(
                definition.consumerArguments(),
                definition.source().queueArguments(),
                definition.destination().queueArguments())) {
            byte[] written = new FieldWriter().table(table).toArray();
            assertThat(new FieldReader(ByteBuffer.wrap(written)).table().entries())
                    .hasSameSizeAs(table.entries());
        }
    }

    static Stream<byte[]> seeds() {
        return Stream.of(
                        """
                {'src-uri':['amqp:///a%2Fb'],'src-queue':'q','src-queue-args':{'a':[1,2.5,{'b':null}]},'src-delete-after':'never',
                'dest-uri':'amqps://u:p%40@[::1]:1/v?heartbeat=5&cacertfile=c&auth_mechanism=external','dest-exchange':'x',
                'dest-publish-properties':{'priority':1,'expiration':'5','type':'t'},'reconnect-delay':1}""",
                        "{'src-uri':'amqp://','dest-uri':'amqp://','src-exchange':'x','src-consumer-args':{'k':1}}")
                .map(text -> text.replace('\'', '"').getBytes(UTF_8));
    }
}
