package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.millrace.sim.FuzzInput;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.MethodSource;

class SignatureFuzzTest {
    private static final List<String> HEADERS = List.of("authorization", "x-amz-date", "host", "x-amz-target");

    /** The lines of an input are the URL and the headers. */
    @MethodSource("seeds")
    @FuzzTest(maxDuration = "45s")
    void noSignatureIsGoodWithoutTheSecret(byte[] input) {
        String[] lines = new String(FuzzInput.bytes(input), ISO_8859_1).split("\n", HEADERS.size() + 1);
        HttpRequest head = new DefaultHttpRequest(
                HttpVersion.HTTP_1_1,
                HttpMethod.POST,
                lines[0],
                DefaultHttpHeadersFactory.headersFactory().withValidation(false).newHeaders(),
                false);
        for (int i = 1; i < lines.length; i++) {
            head.headers().add(HEADERS.get(i - 1), lines[i]);
        }

        try {
            Signature signature = Signature.of(head);
            if (signature != null) {
                signature.check(head, new byte[0], "secret", Instant.parse("2030-01-31T12:00:00Z"));
            }
            assertThat(signature).isNull();
        } catch (AwsException e) {
            assertThat(e.isSendersFault()).isTrue();
        }
    }

    static Stream<byte[]> seeds() {
        return FuzzInput.seeds(
                "/a%20b?c=%2F&c=*\nAWS4-HMAC-SHA256 Credential=k/20300131/r/sqs/aws4_request, SignedHeaders=host;x-amz-target, Signature=00\n20300131T120000Z\nh  h\nAmazonSQS.ListQueues",
                "/?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=k%2F20300131%2Fr%2Fsqs%2Faws4_request&X-Amz-Date=20300131T120000Z"
                        + "&X-Amz-Expires=60&X-Amz-SignedHeaders=host&X-Amz-Signature=00");
    }
}
