package io.millrace.admin.management;

import io.millrace.server.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A real server for a class of tests, and its API as the administrator. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ApiFixture {
    TestServer server;
    Http http;

    @BeforeAll
    void startServer(@TempDir Path data) {
        server = new TestServer(data);
        http = new Http(server);
    }

    @AfterAll
    void stopServer() {
        server.close();
    }
}
