package io.millrace.access;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.access.Site.Login;
import io.millrace.admin.AdminServer;
import io.millrace.admin.Routes;
import io.millrace.engine.command.access.PasswordHash;
import io.millrace.engine.command.access.Tag;
import io.millrace.node.Authenticator;
import io.millrace.node.access.Passwords;
import io.millrace.protocol.aws.RawHttp;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the HTTP and AWS ports ask of scripts and browsers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WebTest {
    private static final String SCRIPT = "X-Requested-With: test";
    private static final String GUEST = new Login("guest", "guest").header();

    private Site site;
    private TestServer ofGuest;

    @BeforeAll
    void start(@TempDir Path data) throws Exception {
        site = new Site(data.resolve("site"), "express=true");
        ofGuest = new TestServer(data.resolve("guest"), "host-names=mq.example.com");
    }

    @AfterAll
    void stop() {
        site.close();
        ofGuest.close();
    }

    @Test
    void everyRouteOfTheApiNeedsALoginAndItsTag() throws IOException {
        List<Login> users = List.of(
                site.addUser("impersonator", "impersonator"),
                site.addUser("management", "management"),
                site.addUser("policymaker", "policymaker"),
                site.addUser("monitoring", "monitoring"));
        List<Routes.Entry> routes = new AdminServer(Authenticator.only("a", "b"))
                .routes().list().stream()
                        .filter(route -> route.path().startsWith("/api/")
                                && !route.path().matches("/api/log(in|out)"))
                        .toList();

        assertThat(routes).hasSizeGreaterThan(100);
        for (Routes.Entry route : routes) {
            String request = route.method() + " "
                    + route.path().substring("/api/".length()).replaceAll("\\{\\w+}", "x");
            Tag tag = requireNonNull(route.tag(), request);
            assertThat(site.http(request, "").status()).as(request).isEqualTo(401);
            for (Login user : users) {
                if (!tag.isIn(List.of(user.user()))) {
                    assertThat(site.http(request, "", user.header()).body())
                            .as(request)
                            .contains("lacks the tag");
                }
            }
        }
        assertThat(routes)
                .filteredOn(route -> route.path().matches("/api/(users|(topic-)?permissions|definitions|backup).*"))
                .allMatch(route -> route.tag() == Tag.ADMINISTRATOR);
    }

    @Test
    void aCookieServesOnlyAScriptAndEndsWithItsLoginOrPassword() throws IOException {
        Login login = site.addUser("visitor", "management");
        String first = logIn(login);
        String second = logIn(login);

        assertThat(site.http("GET whoami", "", first, SCRIPT).body()).contains("visitor");
        assertThat(site.http("GET whoami", "", first).status()).isEqualTo(401);
        site.http("POST logout", "", first, SCRIPT);
        assertThat(site.http("GET whoami", "", first, SCRIPT).status()).isEqualTo(401);
        assertThat(site.http("GET whoami", "", second, SCRIPT).status()).isEqualTo(200);
        site.administer("PUT users/visitor", "{'password':'new'}");
        assertThat(site.http("GET whoami", "", second, SCRIPT).status()).isEqualTo(401);
    }

    @Test
    void aLoginThatIsUnderWayDoesNotOutlastItsPassword() throws IOException {
        PasswordHash slow = Passwords.hash("old", 50_000).hash();
        site.administer(
                "PUT users/slow",
                "{'tags':'management','hashing_algorithm':'millrace_pbkdf2_sha512','password_hash':'" + slow.encoded()
                        + "'}");
        try (RawHttp console = new RawHttp(URI.create(site.server.httpUrl()).getPort())) {
            console.send(RawHttp.post("/api/login", "{\"username\":\"slow\",\"password\":\"old\"}"));
            site.administer("PUT users/slow", "{'password_hash':''}");

            // Whichever came first, no cookie is good now.
            String cookie =
                    console.read().headers().getOrDefault("set-cookie", "").split(";", 2)[0];
            assertThat(site.http("GET whoami", "", "Cookie: " + cookie, SCRIPT).status())
                    .isEqualTo(401);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Origin: http://shop.example",
                "Origin: null",
                "Origin: http://localhost:1",
                "Sec-Fetch-Site: cross-site",
                "Sec-Fetch-Site: same-site"
            })
    void anotherSitesPageIsRefusedAtBothPorts(String mark) throws IOException {
        assertThat(statuses("Host: localhost", mark)).containsExactly(403, 403, 403);
    }

    @Test
    void guestIsNotServedUnderANameThatAnotherSiteMayOwn() throws IOException {
        assertThat(statuses("Host: shop.example.com:15672")).containsExactly(403, 403, 403);
        assertThat(statuses("Host: localhost.example.com")).containsExactly(403, 403, 403);
        for (String own : List.of("localhost:1", "127.0.0.1", "[::1]:1", "broker", "mq.example.com")) {
            assertThat(statuses("Host: " + own)).as(own).containsExactly(200, 200, 200);
        }
        assertThat(site.http("GET whoami", "", Site.ROOT.header(), "Host: shop.example.com")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aLinkOrAnImageCannotCallTheAwsPort() throws IOException {
        try (RawHttp aws = new RawHttp(ofGuest)) {
            String link = "GET /?Action=CreateQueue&QueueName=q HTTP/1.1\r\nUser-Agent: Mozilla/5.0\r\n\r\n";

            assertThat(aws.exchange(link).status()).isEqualTo(403);
        }
    }

    /** Of a call to the API, a login to the console and a call to SQS, each as guest. */
    private List<Integer> statuses(String... headers) throws IOException {
        String marks = String.join("\r\n", headers);
        String login = "{\"username\":\"guest\",\"password\":\"guest\"}";
        try (RawHttp api = new RawHttp(URI.create(ofGuest.httpUrl()).getPort());
                RawHttp aws = new RawHttp(ofGuest)) {
            return List.of(
                    api.exchange("GET /api/whoami HTTP/1.1\r\n" + GUEST + "\r\n" + marks + "\r\n\r\n")
                            .status(),
                    api.exchange(RawHttp.post("/api/login", login, marks)).status(),
                    aws.exchange(RawHttp.post("/", "Action=ListQueues", marks)).status());
        }
    }

    /** Returns the header that carries the cookie. */
    private String logIn(Login login) throws IOException {
        String body = "{'username':'" + login.user() + "','password':'" + login.password() + "'}";
        String cookie = requireNonNull(site.http("POST login", body).headers().get("set-cookie"));
        assertThat(cookie).contains("HttpOnly", "SameSite=Strict");
        return "Cookie: " + cookie.split(";", 2)[0];
    }
}
