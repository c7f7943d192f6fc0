package io.millrace.protocol.amqp10;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A node that answers requests. */
interface Service {
    record Response(
            @Nullable String subject,
            Map<String, Object> applicationProperties,
            @Nullable Object body) {}

    static boolean isAt(@Nullable String address) {
        return address != null
                && (address.equals(Management.ADDRESS)
                        || address.equals(Tokens.ADDRESS)
                        || address.endsWith(EntityOperations.SUFFIX));
    }

    /** For an address that {@link #isAt} one. Its commands go through this link. */
    static Service at(String address, Endpoint link) {
        return switch (address) {
            case Management.ADDRESS -> new Management(link);
            case Tokens.ADDRESS -> new Tokens();
            default -> new EntityOperations(link, address);
        };
    }

    /** It may throw, as well as fail. */
    CompletableFuture<Response> answer(ServiceRequest request);

    Response refuse(AmqpException why);
}
