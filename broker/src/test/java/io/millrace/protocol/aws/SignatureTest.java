package io.millrace.protocol.aws;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import java.time.Instant;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class SignatureTest {
    /** The signature is from AWS's SDK for JavaScript, whose Kinesis client speaks HTTP/2. */
    @Test
    void theHostMayBeSignedAsTheAuthority() {
        HttpRequest head = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/");
        head.headers()
                .add("host", "localhost:4566")
                .add("x-amz-date", "20300131T120000Z")
                .add("x-amz-content-sha256", "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a")
                .add(
                        "authorization",
                        "AWS4-HMAC-SHA256 Credential=ID/20300131/us-east-1/kinesis/aws4_request,"
                                + " SignedHeaders=:authority;x-amz-content-sha256;x-amz-date,"
                                + " Signature=85d8271c2666e47df715bdf554cae677f77361144d1faf6844ba40843f9ca1b5");
        Signature signature = requireNonNull(Signature.of(head));
        ThrowingCallable check =
                () -> signature.check(head, "{}".getBytes(UTF_8), "secret", Instant.parse("2030-01-31T12:00:00Z"));

        assertThatCode(check).doesNotThrowAnyException();
        head.headers().set("host", "localhost:4567");
        assertThatThrownBy(check).hasMessageContaining("does not match");
    }
}
