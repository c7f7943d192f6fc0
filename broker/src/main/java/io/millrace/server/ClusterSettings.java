package io.millrace.server;

import io.millrace.admin.MemberEntry;
import io.millrace.journal.peer.MeshSettings;
import io.millrace.journal.peer.PeerAddress;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks the settings of a cluster. Only this node's own name is resolved: the others may not exist yet. */
final class ClusterSettings {
    private static final int DEFAULT_PORT = 25_672;
    private static final int MIN_SECRET_LENGTH = 16;
    private static final String LOCALHOST = "localhost";

    interface Resolver {
        InetAddress resolve(String host) throws UnknownHostException;
    }

    private final Settings settings;
    private final Resolver resolver;

    ClusterSettings(Settings settings, Resolver resolver) {
        this.settings = settings;
        this.resolver = resolver;
    }

    int nodeId() {
        return settings.integer(Setting.NODE_ID, 1, MeshSettings.MAX_NODE_ID);
    }

    /** Null for a lone node. */
    @Nullable
    MeshSettings mesh(InetAddress bind) {
        String secret = secret();
        SortedMap<Integer, PeerAddress> members = members();
        if (members.isEmpty()) {
            return null;
        }
        if (settings.isDefault(Setting.NODE_ID)) {
            throw badMembers("needs --node-id, to say which member this node is");
        }
        PeerAddress own = members.get(nodeId());
        if (own == null) {
            throw settings.invalid(Setting.NODE_ID, "one of the members " + members.keySet());
        }
        members.values().forEach(member -> requireSecret(secret, member.host(), isLoopback(member.host())));
        InetAddress listenOn = bind.isAnyLocalAddress() ? bind : resolve(own.host());
        requireSecret(secret, NetUtil.toAddressString(listenOn), listenOn.isLoopbackAddress());
        return new MeshSettings(
                nodeId(),
                Collections.unmodifiableSortedMap(members),
                listenOn,
                secret,
                TlsOptions.betweenNodes(settings));
    }

    /** A secret that was read from a file into a variable often ends with a line break, and only on some nodes. */
    private String secret() {
        String secret = settings.text(Setting.CLUSTER_SECRET).strip();
        if (!secret.isEmpty() && secret.codePointCount(0, secret.length()) < MIN_SECRET_LENGTH) {
            throw bad(Setting.CLUSTER_SECRET, "must have at least " + MIN_SECRET_LENGTH + " characters");
        }
        return secret;
    }

    private SortedMap<Integer, PeerAddress> members() {
        List<String> entries = settings.list(Setting.CLUSTER_MEMBERS);
        if (entries.size() > MeshSettings.MAX_MEMBERS) {
            throw badMembers("has " + entries.size() + " members, but may have at most " + MeshSettings.MAX_MEMBERS);
        }
        SortedMap<Integer, PeerAddress> members = new TreeMap<>();
        Set<PeerAddress> taken = new HashSet<>();
        for (String entry : entries) {
            MemberEntry member = parse(entry);
            PeerAddress address = member.address();
            if (members.put(member.id(), address) != null) {
                throw badMembers("has the id " + member.id() + " twice");
            }
            if (!taken.add(address.host().equals(LOCALHOST) ? new PeerAddress("127.0.0.1", address.port()) : address)) {
                throw badMembers("has the address " + address + " twice");
            }
        }
        return members;
    }

    private MemberEntry parse(String entry) {
        int offset = settings.integer(Setting.PORT_OFFSET, -ServerOptions.MAX_PORT, ServerOptions.MAX_PORT);
        try {
            return MemberEntry.parse(entry, OptionalInt.of(DEFAULT_PORT + offset));
        } catch (IllegalArgumentException e) {
            boolean several = entry.indexOf('@') != entry.lastIndexOf('@');
            throw badMembers(
                    "has '" + entry + "', but " + (several ? "members need commas between them" : e.getMessage()));
        }
    }

    private InetAddress resolve(String host) {
        try {
            return resolver.resolve(host);
        } catch (UnknownHostException e) {
            throw badMembers("calls this node '" + host
                    + "', which does not resolve; correct the name, or listen on every address with --bind 0.0.0.0");
        }
    }

    private BadSettingException badMembers(String problem) {
        return bad(Setting.CLUSTER_MEMBERS, problem);
    }

    private BadSettingException bad(Setting setting, String problem) {
        return new BadSettingException(setting.key() + " (" + settings.source(setting) + ") " + problem);
    }

    private static void requireSecret(String secret, String host, boolean loopback) {
        if (secret.isEmpty() && !loopback) {
            throw new BadSettingException(
                    "the cluster uses " + host + ", which is not loopback; give every node the same "
                            + Setting.CLUSTER_SECRET.key() + ", for instance in " + Setting.CLUSTER_SECRET.variable());
        }
    }

    private static boolean isLoopback(String host) {
        InetAddress number = NetUtil.createInetAddressFromIpAddressString(host);
        return number == null ? host.equals(LOCALHOST) : number.isLoopbackAddress();
    }
}
