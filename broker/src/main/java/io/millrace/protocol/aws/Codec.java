package io.millrace.protocol.aws;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.FullHttpResponse;
import org.jspecify.annotations.Nullable;

/** Writes responses in one of AWS's protocols. Each takes over an empty buffer. */
interface Codec {
    FullHttpResponse success(Service service, String action, String requestId, Result result, ByteBuf body);

    /** The service is null if the request did not get as far as naming one. */
    FullHttpResponse failure(@Nullable Service service, String requestId, AwsException error, ByteBuf body);
}
