package io.millrace.faults;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.SplittableRandom;

/** Free loopback ports below the ephemeral range, so that no outgoing connection takes one while its node is down. */
public final class Ports {
    static final InetAddress ADDRESS = NetUtil.LOCALHOST4;
    static final String HOST = ADDRESS.getHostAddress();

    private static final int FIRST = 16_000;
    private static final int END = 25_000;

    /** A random start keeps clusters that run side by side apart. */
    private int next = new SplittableRandom().nextInt(FIRST, END);

    public int take() {
        for (int tried = 0; tried < END - FIRST; tried++) {
            int port = next;
            next = port + 1 == END ? FIRST : port + 1;
            if (isFree(port)) {
                return port;
            }
        }
        throw new IllegalStateException("no port is free from %d to %d".formatted(FIRST, END));
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(ADDRESS, port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
