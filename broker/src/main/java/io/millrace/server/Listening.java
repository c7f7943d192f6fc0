package io.millrace.server;

import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.stream.Stream;

/** The addresses at which one protocol's {@link Ports} are open. */
record Listening(List<InetSocketAddress> plain, List<InetSocketAddress> secure) {
    static final Listening NOWHERE = new Listening(List.of(), List.of());

    List<InetSocketAddress> all() {
        return Stream.concat(plain.stream(), secure.stream()).toList();
    }

    List<String> urls(String plainScheme, String secureScheme) {
        return Stream.concat(urls(plainScheme, plain), urls(secureScheme, secure))
                .toList();
    }

    private static Stream<String> urls(String scheme, List<InetSocketAddress> addresses) {
        return addresses.stream().map(address -> scheme + "://" + NetUtil.toSocketAddressString(address));
    }
}
