package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessTest {
    @TempDir
    private Path folder;

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGTERM")
    void sigtermTellsClientsAndExitsWithZero() throws Exception {
        try (ServerProcess server = ServerProcess.serve(folder)) {
            CompletableFuture<String> told = new CompletableFuture<>();
            TestServer.factory(server.awaitReady())
                    .newConnection()
                    .addShutdownListener(signal -> told.complete(signal.getMessage()));

            server.terminate();

            assertThat(server.awaitExit()).isZero();
            assertThat(server.printed())
                    .contains(folder.toString(), "guest / guest")
                    .endsWith("Millrace stopped\n");
            assertThat(told.get()).contains("CONNECTION_FORCED");
        }
    }

    @Test
    void aSecondServerIsKeptOutOfTheDataFolder() throws Exception {
        try (TestServer first = new TestServer(folder);
                ServerProcess second = ServerProcess.serve(folder)) {
            assertThat(second.awaitExit()).isOne();
            assertThat(second.printed()).contains(folder + " is in use by another Millrace server");
            assertThat(first.connect().isOpen()).isTrue();
        }
    }

    @Test
    void aTakenPortIsNamed() throws Exception {
        try (ServerSocket taken = takePort();
                ServerProcess server = ServerProcess.serve(folder, TestServer.HOST, taken.getLocalPort())) {
            assertThat(server.awaitExit()).isOne();
            assertThat(server.printed()).contains("cannot listen for AMQP on 127.0.0.1:" + taken.getLocalPort());
        }
    }

    @Test
    void aTakenHttpPortIsNamedAndTheFolderIsReleased() throws Exception {
        try (ServerSocket taken = takePort()) {
            assertThatThrownBy(() -> new TestServer(folder, "http.port=" + taken.getLocalPort()))
                    .hasMessageContaining("cannot listen for HTTP on 127.0.0.1:" + taken.getLocalPort());
        }
        new TestServer(folder).close();
    }

    @Test
    void clusterStatusCallsThePrintedUrlWithTheLoginInTheVariables() throws Exception {
        Map<String, String> login = Map.of("MILLRACE_ADMIN_USER", "root", "MILLRACE_ADMIN_PASSWORD", "sesame");
        try (ServerProcess server = new ServerProcess(
                login,
                List.of(
                        "serve",
                        "--data=" + folder,
                        "--bind=127.0.0.1",
                        "--node-id=7",
                        "--set=amqp.port=0",
                        "--set=kafka.port=0",
                        "--set=aws.port=0",
                        "--set=stomp.port=0",
                        "--set=http.port=0"))) {
            server.awaitReady();
            try (ServerProcess status =
                    new ServerProcess(login, List.of("cluster", "status", "--url", server.httpUrl()))) {
                assertThat(status.awaitExit()).isZero();
                assertThat(status.printed()).contains("Node 7 leads");
            }
        }
    }

    @Test
    void aFolderThatCannotBeMadeIsNamed() throws Exception {
        Path file = Files.createFile(folder.resolve("file"));

        assertThatThrownBy(() -> new TestServer(file))
                .hasMessage("cannot write to the data folder " + file + ": " + file + " is not a folder");
    }

    /** The port is taken, so that even a broken check would expose nothing. */
    @Test
    void withoutAnAdministratorItStopsBeforeListeningBeyondLoopback() throws Exception {
        Path data = folder.resolve("data");
        try (ServerSocket taken = takePort();
                ServerProcess server = ServerProcess.serve(data, "0.0.0.0", taken.getLocalPort())) {
            assertThat(server.awaitExit()).isEqualTo(2);
            assertThat(server.printed()).contains("admin.user", "--dev");
            assertThat(data).doesNotExist();
        }
    }

    @Test
    void configListsEachValueWithItsSource() throws Exception {
        Path file = Files.writeString(folder.resolve("millrace.conf"), "amqp.heartbeat = 5s\n");
        try (ServerProcess config = new ServerProcess(
                Map.of("MILLRACE_ADMIN_USER", "root", "MILLRACE_ADMIN_PASSWORD", "sesame"),
                List.of(
                        "config",
                        "--config",
                        file.toString(),
                        "--port-offset",
                        "7",
                        "--node-id",
                        "2",
                        "--cluster",
                        "2@127.0.0.1",
                        "--set",
                        "cluster.secret=sixteen-letters-or-more"))) {
            assertThat(config.awaitExit()).isZero();
            assertThat(config.printed().replaceAll(" +", " ").lines())
                    .contains(
                            "port-offset 7 flag",
                            "node-id 2 flag",
                            "cluster.members 2@127.0.0.1 flag",
                            "cluster.secret (hidden) flag",
                            "admin.password (hidden) MILLRACE_ADMIN_PASSWORD",
                            "amqp.heartbeat 5s " + file + ":1",
                            "amqp.port 5672 default");
        }
    }

    private static ServerSocket takePort() throws IOException {
        return new ServerSocket(0, 1, TestServer.address());
    }
}
