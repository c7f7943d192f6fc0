package io.millrace.admin;

import io.millrace.journal.peer.MeshSettings;
import io.millrace.journal.peer.PeerAddress;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A node and its address, as an operator writes them: {@code 2@host:25672}. No name is resolved. Each parser throws
 * an {@link IllegalArgumentException} that says what is wrong, without quoting the text.
 */
public record MemberEntry(int id, PeerAddress address) {
    private static final int MAX_PORT = 65_535;
    private static final Pattern ADDRESS =
            Pattern.compile("(?<host>\\[[\\p{XDigit}:.]{2,45}]|\\w[\\w.-]{0,252})(\\s*:\\s*(?<port>\\d{1,9}))?");
    private static final Pattern NUMERIC_HOST = Pattern.compile("\\[.*|[\\d.]+");

    /** Without a default, the port is required. */
    public static MemberEntry parse(String text, OptionalInt defaultPort) {
        int at = text.indexOf('@');
        if (at < 0) {
            throw new IllegalArgumentException("a member is written as ID@HOST:PORT");
        }
        return new MemberEntry(parseId(text.substring(0, at)), parseAddress(text.substring(at + 1), defaultPort));
    }

    public static int parseId(String text) {
        int id = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
        if (id < 1 || id > MeshSettings.MAX_NODE_ID) {
            throw new IllegalArgumentException("a node's id is a whole number from 1 to " + MeshSettings.MAX_NODE_ID);
        }
        return id;
    }

    static PeerAddress parseAddress(String text, OptionalInt defaultPort) {
        Matcher address = ADDRESS.matcher(text.strip());
        if (!address.matches()) {
            throw new IllegalArgumentException("an address is written as HOST:PORT, with an IPv6 host in brackets");
        }
        String host = canonical(address.group("host"));
        int port = address.group("port") == null
                ? defaultPort.orElseThrow(() -> new IllegalArgumentException("the address needs a port"))
                : Integer.parseInt(address.group("port"));
        if (port < 1 || port > MAX_PORT) {
            throw new IllegalArgumentException("a port is from 1 to " + MAX_PORT + ", not " + port);
        }
        return new PeerAddress(host, port);
    }

    /** One spelling for each host, so that addresses can be compared. */
    private static String canonical(String host) {
        if (!NUMERIC_HOST.matcher(host).matches()) {
            return host.toLowerCase(Locale.ROOT);
        }
        InetAddress number = NetUtil.createInetAddressFromIpAddressString(host);
        if (number == null) {
            throw new IllegalArgumentException("the host is neither a name nor an IP address");
        }
        if (number.isAnyLocalAddress()) {
            throw new IllegalArgumentException("the other nodes cannot call a wildcard address");
        }
        return NetUtil.toAddressString(number);
    }
}
