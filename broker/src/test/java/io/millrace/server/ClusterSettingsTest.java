package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.journal.peer.MeshSettings;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterSettingsTest {
    private static final String SECRET = "sixteen-letters!";
    private static final InetAddress LOOPBACK = NetUtil.LOCALHOST4;
    private static final InetAddress WILDCARD = NetUtil.createInetAddressFromIpAddressString("0.0.0.0");

    private final Map<String, String> flags = new HashMap<>(Map.of("node-id", "1"));
    private final List<String> resolved = new ArrayList<>();

    @TempDir
    private Path folder;

    @Test
    void withoutMembersTheNodeIsAlone() {
        ServerOptions options = ServerOptions.of(new Settings(Map.of(), Map.of(), null));

        assertThat(options.nodeId()).isOne();
        assertThat(options.mesh()).isNull();
    }

    @Test
    void aMemberRefusesExpressMode() {
        flags.putAll(Map.of("express", "true", "cluster.members", "1@127.0.0.1:25672,2@127.0.0.1:25682"));

        assertThatThrownBy(() -> ServerOptions.of(new Settings(flags, Map.of(), null)))
                .hasMessageContaining("express is only for a lone node");
    }

    @Test
    void onlyAMissingPortTakesTheOffset() {
        flags.put("port-offset", "10");

        MeshSettings mesh = mesh(" 3@[0::1]:25692 ,, 1 @ 127.0.0.1 : 25672, 2@LocalHost,", LOOPBACK);

        assertThat(mesh.addresses()).hasToString("{1=127.0.0.1:25672, 2=localhost:25682, 3=[::1]:25692}");
        assertThat(mesh.listenOn()).isEqualTo(LOOPBACK);
    }

    @Test
    void onlyTheNodesOwnNameIsResolvedAndNotUnderAWildcard() {
        flags.put("cluster.secret", SECRET + "\n");

        assertThat(mesh("1@one,2@two", WILDCARD).listenOn()).isEqualTo(WILDCARD);
        assertThat(resolved).isEmpty();
        assertThat(mesh("1@one,2@two", LOOPBACK).secret()).isEqualTo(SECRET);
        assertThat(resolved).containsExactly("one");
        assertThatThrownBy(() -> mesh("1@missing", LOOPBACK)).hasMessageContainingAll("'missing'", "--bind 0.0.0.0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            one:25672                           | ID@HOST:PORT
            0@one                               | from 1 to 9999
            10000@one                           | from 1 to 9999
            1@                                  | HOST:PORT
            1@one:                              | HOST:PORT
            1@one:0                             | from 1 to 65535
            1@one:65536                         | from 1 to 65535
            1@::1:25672                         | in brackets
            1@[1:2]                             | neither a name nor an IP address
            1@25672                             | neither a name nor an IP address
            1@0.0.0.0                           | wildcard
            1@one 2@two                         | commas
            1@one,1@two                         | the id 1 twice
            1@one,2@ONE:25672                   | the address one:25672 twice
            1@127.0.0.1,2@localhost             | the address localhost:25672 twice
            1@a,2@b,3@c,4@d,5@e,6@f,7@g,8@h,9@i,10@j | at most 9
            2@127.0.0.1                         | must be one of the members [2]
            1@127.0.0.1,2@192.0.2.1             | 192.0.2.1, which is not loopback
            1@127.0.0.1,2@two                   | two, which is not loopback
            """)
    void aBadListIsExplained(String members, String explanation) {
        assertThatThrownBy(() -> mesh(members, LOOPBACK))
                .isInstanceOf(BadSettingException.class)
                .hasMessageContaining(explanation);
    }

    @Test
    void aMemberMustBeToldItsId() {
        flags.remove("node-id");

        assertThatThrownBy(() -> mesh("1@127.0.0.1", LOOPBACK)).hasMessageContaining("needs --node-id");
    }

    @Test
    void listeningOnEveryAddressNeedsALongSecret() {
        assertThatThrownBy(() -> mesh("1@127.0.0.1", WILDCARD)).hasMessageContaining("cluster.secret");

        flags.put("cluster.secret", SECRET.substring(1));

        assertThatThrownBy(() -> mesh("1@127.0.0.1", WILDCARD))
                .hasMessage("cluster.secret (flag) must have at least 16 characters");
    }

    @Test
    void theMembersAndTheSecretShareAFile() throws IOException {
        Settings settings =
                read("node-id = 2\ncluster { members = [\"1@one\", \"2@127.0.0.1:1\"], secret = \"" + SECRET + "\" }");

        MeshSettings mesh = ServerOptions.of(settings).mesh();

        assertThat(mesh).hasToString("node 2 of {1=one:25672, 2=127.0.0.1:1}");
        assertThat(mesh.secret()).isEqualTo(SECRET);
        assertThat(settings.show(Setting.CLUSTER_SECRET)).isEqualTo("(hidden)");
    }

    @Test
    void theFlagsNameLeadsToTheSettings() {
        assertThatThrownBy(() -> read("cluster = [\"1@one\"]\ncluster.secret = \"" + SECRET + "\""))
                .hasMessageContaining("cluster.members");
        assertThatThrownBy(() -> new Settings(Map.of("cluster", "1@one"), Map.of(), null))
                .hasMessageContaining("did you mean 'cluster.members'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"QQQ+QQQ==", "QQQ:QQQ", "QQQ,QQQ", "${QQQ}", "\"QQQ\\QQQ\"", "\"QQQ"})
    void aMalformedSecretIsNotQuoted(String secret) {
        assertThatThrownBy(() -> read("cluster.secret = " + secret + "\n\n# More\ndev = true"))
                .hasMessageContainingAll("millrace.conf:1", "double quotes")
                .hasMessageNotContaining("QQQ");
    }

    private MeshSettings mesh(String members, InetAddress bind) {
        flags.put("cluster.members", members);
        return new ClusterSettings(new Settings(flags, Map.of(), null), this::resolve).mesh(bind);
    }

    private InetAddress resolve(String host) throws UnknownHostException {
        resolved.add(host);
        if (host.equals("missing")) {
            throw new UnknownHostException(host);
        }
        return LOOPBACK;
    }

    private Settings read(String text) throws IOException {
        return new Settings(Map.of(), Map.of(), Files.writeString(folder.resolve("millrace.conf"), text));
    }
}
