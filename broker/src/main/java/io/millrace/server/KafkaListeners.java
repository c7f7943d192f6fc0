package io.millrace.server;

import static java.util.Objects.requireNonNull;

import io.millrace.journal.peer.MeshSettings;
import io.millrace.journal.peer.PeerAddress;
import io.millrace.protocol.kafka.api.Brokers;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out where Kafka is served, and what clients are told of it. An advertised name is never resolved. */
final class KafkaListeners {
    private static final String PLAINTEXT = "PLAINTEXT";
    private static final String SSL = "SSL";
    private static final List<String> PROTOCOLS = List.of(PLAINTEXT, SSL, "SASL_PLAINTEXT", "SASL_SSL");
    private static final int MAX_LISTENERS = 16;
    private static final Pattern ENTRY = Pattern.compile(
            "(?<name>[\\w-]{1,100})://(?<host>\\[[\\p{XDigit}:.]{2,45}]|\\w[\\w.-]{0,252}|):(?<port>\\d{1,5})");
    private static final Pattern NUMERIC_HOST = Pattern.compile("\\[.*|[\\d.]+");

    /**
     * @param advertisedHost the wildcard address stands for the one that each client has called
     * @param advertisedPort 0 for the one that it gets
     * @param protocol its security protocol, by Kafka's name
     */
    record Listener(
            String name,
            String protocol,
            List<InetAddress> addresses,
            int port,
            String advertisedHost,
            int advertisedPort) {
        boolean tls() {
            return protocol.endsWith(SSL);
        }

        boolean sasl() {
            return protocol.startsWith("SASL_");
        }

        Ports ports() {
            return tls() ? new Ports(null, port) : new Ports(port, null);
        }

        String endpoint(int boundPort) {
            return new PeerAddress(advertisedHost, advertisedPort == 0 ? boundPort : advertisedPort).toString();
        }
    }

    /** @param host empty if none is given */
    private record Entry(String name, String host, int port) {}

    private final Settings settings;
    private final List<InetAddress> bind;
    private final @Nullable MeshSettings mesh;

    KafkaListeners(Settings settings, List<InetAddress> bind, @Nullable MeshSettings mesh) {
        this.settings = settings;
        this.bind = bind;
        this.mesh = mesh;
    }

    /** @param defaults of the listeners that there are unless the settings name others */
    List<Listener> all(Ports defaults) {
        Map<String, Entry> entries = entries(Setting.KAFKA_LISTENERS);
        if (settings.list(Setting.KAFKA_LISTENERS).isEmpty()) {
            if (defaults.plain() != null) {
                entries.put(PLAINTEXT, new Entry(PLAINTEXT, "", defaults.plain()));
            }
            if (defaults.secure() != null) {
                entries.put(SSL, new Entry(SSL, "", defaults.secure()));
            }
            if (entries.isEmpty()) {
                return List.of();
            }
        }
        settings.check(
                Setting.KAFKA_LISTENERS,
                "from 1 to " + MAX_LISTENERS + " listeners besides the controller's",
                entries,
                !entries.isEmpty() && entries.size() <= MAX_LISTENERS);
        List<Integer> ports = entries.values().stream()
                .map(Entry::port)
                .filter(port -> port != 0)
                .toList();
        settings.check(
                Setting.KAFKA_LISTENERS,
                "listeners with different ports",
                ports,
                Set.copyOf(ports).size() == ports.size());

        Map<String, Entry> advertised = entries(Setting.KAFKA_ADVERTISED_LISTENERS);
        settings.check(
                Setting.KAFKA_ADVERTISED_LISTENERS,
                "for the listeners in kafka.listeners, which are " + entries.keySet(),
                advertised,
                entries.keySet().containsAll(advertised.keySet()));
        settings.check(
                Setting.KAFKA_ADVERTISED_LISTENERS,
                "addresses that a client can call, which a wildcard is not",
                advertised,
                advertised.values().stream()
                        .map(entry -> NetUtil.createInetAddressFromIpAddressString(entry.host()))
                        .noneMatch(number -> number != null && number.isAnyLocalAddress()));
        return entries.values().stream()
                .map(entry -> listener(entry, advertised.getOrDefault(entry.name(), new Entry(entry.name(), "", 0))))
                .toList();
    }

    private Listener listener(Entry entry, Entry advertised) {
        String protocol = protocolOf(entry.name());
        List<InetAddress> addresses = entry.host().isEmpty() ? bind : List.of(resolve(entry.host()));
        String host = advertised.host().isEmpty() ? defaultHost(entry, addresses.get(0)) : advertised.host();
        return new Listener(entry.name(), protocol, addresses, entry.port(), host, advertised.port());
    }

    private String defaultHost(Entry entry, InetAddress address) {
        if (address.isAnyLocalAddress()) {
            return mesh == null
                    ? Brokers.ADDRESS_CALLED
                    : requireNonNull(mesh.addresses().get(mesh.nodeId())).host();
        }
        String written = entry.host().isEmpty() ? settings.text(Setting.BIND).strip() : entry.host();
        boolean isName = written.matches("\\w[\\w.-]{0,252}")
                && !NUMERIC_HOST.matcher(written).matches();
        return isName ? written : NetUtil.toAddressString(address);
    }

    private String protocolOf(String listener) {
        Map<String, String> protocols = new HashMap<>();
        for (String pair : settings.list(Setting.KAFKA_PROTOCOL_MAP)) {
            String[] parts = pair.toUpperCase(Locale.ROOT).split("\\s*:\\s*", -1);
            settings.check(
                    Setting.KAFKA_PROTOCOL_MAP,
                    "a list of LISTENER:PROTOCOL, with each listener once",
                    pair,
                    parts.length == 2 && !protocols.containsKey(parts[0]));
            protocols.put(parts[0], parts[1]);
        }
        String protocol = protocols.getOrDefault(listener, PROTOCOLS.contains(listener) ? listener : PLAINTEXT);
        String use = "the Kafka listener " + listener + " is to use " + protocol;
        if (!PROTOCOLS.contains(protocol)) {
            throw new BadSettingException(use + ", which is not one of " + PROTOCOLS);
        }
        if (protocol.endsWith(SSL) && !TlsOptions.isOn(settings)) {
            throw new BadSettingException(use + ", which needs " + Setting.TLS_CERTIFICATE.key());
        }
        if (!protocol.endsWith(SSL) && settings.flag(Setting.TLS_ONLY)) {
            throw new BadSettingException(use + ", which " + Setting.TLS_ONLY.key() + " forbids");
        }
        return protocol;
    }

    /** Without those of the controller, whose work the cluster's own port does. */
    private Map<String, Entry> entries(Setting setting) {
        Map<String, Entry> entries = new LinkedHashMap<>();
        for (String text : settings.list(setting)) {
            Entry entry = parse(setting, text);
            settings.check(setting, "listeners with different names", entry, entries.put(entry.name(), entry) == null);
        }
        settings.list(Setting.KAFKA_CONTROLLER_LISTENERS)
                .forEach(name -> entries.remove(name.toUpperCase(Locale.ROOT)));
        return entries;
    }

    private Entry parse(Setting setting, String text) {
        Matcher entry = ENTRY.matcher(text);
        String expected = "a list of NAME://HOST:PORT, with an IPv6 host in brackets";
        if (!entry.matches() || Integer.parseInt(entry.group("port")) > ServerOptions.MAX_PORT) {
            throw settings.invalid(setting, expected);
        }
        String host = entry.group("host");
        if (NUMERIC_HOST.matcher(host).matches()) {
            InetAddress number = NetUtil.createInetAddressFromIpAddressString(host);
            if (number == null) {
                throw settings.invalid(setting, expected);
            }
            host = NetUtil.toAddressString(number);
        }
        return new Entry(entry.group("name").toUpperCase(Locale.ROOT), host, Integer.parseInt(entry.group("port")));
    }

    private InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw settings.invalid(Setting.KAFKA_LISTENERS, "at addresses of this machine, which " + host + " is not");
        }
    }
}
