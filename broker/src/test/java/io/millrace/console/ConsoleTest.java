package io.millrace.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.ALERT;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.DIALOG;
import static com.microsoft.playwright.options.AriaRole.LINK;
import static com.microsoft.playwright.options.AriaRole.REGION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.RequestOptions;
import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import io.millrace.server.TestServer;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in a real browser, against a real server. The tests share one page, and each has queues of its own. */
@Tag("browser")
class ConsoleTest {
    private static final String HTML = "<img src=x onerror=\"document.title='hit'\"><script>alert(1)</script>&amp;";
    private static final RequestOptions AS_THE_CONSOLE = RequestOptions.create().setHeader("x-requested-with", "test");

    @AutoClose
    private static Chromium chromium;

    @AutoClose
    private static TestServer server;

    private static Page page;
    private static Troubles troubles;

    private Channel channel;

    @BeforeAll
    static void start(@TempDir Path data) {
        chromium = new Chromium();
        server = new TestServer(data);
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
        page = chromium.newWindow(server.httpUrl()).newPage();
        troubles = new Troubles(page, server.httpUrl());
        page.navigate("/");
        logIn("guest");
        assertThat(page.locator("h1")).hasText("Overview");
    }

    @BeforeEach
    void connect() throws Exception {
        channel = server.connect().createChannel();
        channel.confirmSelect();
    }

    @AfterEach
    void nothingWentWrongInThePage() {
        server.closeConnections();
        assertThat(troubles.take()).isEmpty();
    }

    @Test
    void aPoisonMessageIsFoundTracedAndRedriven() throws Exception {
        declareWithDeadLetters("orders", "orders.dead");
        publish("orders", "order-16", Map.of(), "{\"quantity\":2}");
        fail("orders", "out of stock", false);
        publish("orders", "order-17", Map.of(), "{\"quantity\":-1}");
        fail("orders", "quantity must be positive", true);
        fail("orders", "quantity must be positive", true);

        open("queues");
        named(LINK, "Overview").click();
        named(REGION, "Needs attention").getByText("orders.dead").click();
        Locator cause = row("quantity must be positive");
        assertThat(cause).containsText("Failed too often");
        cause.getByText("Browse").click();
        assertThat(page.locator("tbody a")).hasText(new String[] {"order-17"});
        named(LINK, "order-17").click();
        assertThat(page.getByLabel("Body", exactLabel())).hasText("{ \"quantity\": -1 }");

        named(REGION, "Message").getByText("Trace").click();
        assertThat(page.locator(".timeline strong"))
                .containsText(new String[] {"Published", "Delivered", "Returned", "Delivered", "Dead-lettered"});
        assertThat(page.locator(".timeline")).containsText("quantity must be positive");

        named(LINK, "Find it in orders.dead").click();
        named(LINK, "order-17").click();
        named(BUTTON, "Redrive").click();
        confirm("Redrive");
        assertThat(page.locator(".toasts")).containsText("Redrove 1 message.");

        assertThat(channel.basicGet("orders", true).getProps().getMessageId()).isEqualTo("order-17");
        assertThat(channel.basicGet("orders.dead", true).getProps().getMessageId())
                .isEqualTo("order-16");
    }

    @Test
    void htmlInNamesHeadersAndBodiesStaysText() throws Exception {
        String dead = "dead " + HTML;
        declareWithDeadLetters(HTML, dead);
        channel.queueBind(HTML, "amq.direct", HTML);
        publish(HTML, HTML, Map.of(HTML, HTML), HTML);
        fail(HTML, HTML, false);
        channel.basicConsume(HTML, false, HTML, (tag, delivery) -> {}, tag -> {});

        open("queues/%2F/" + escaped(dead) + "/messages");
        named(LINK, HTML).click();
        Locator message = named(REGION, "Message");
        assertThat(page.locator("h1")).hasText(dead);
        assertThat(message.locator("h2")).hasText(HTML);
        assertThat(page.getByLabel("Body", exactLabel())).hasText(HTML);
        assertThat(message.locator("dt").getByText(HTML)).hasText(HTML);
        assertNoMarkup();

        for (String place : List.of(
                "trace?id=" + escaped(HTML), "queues?q=img", "dead-letters", "routing", "consumers", "activity")) {
            open(place);
            assertThat(page.locator("main .card").first()).containsText(HTML);
            assertNoMarkup();
        }
    }

    @Test
    void everyPageLoads() throws Exception {
        declareWithDeadLetters("tour", "tour.dead");
        channel.queueBind("tour", "amq.topic", "tour.#");
        channel.basicConsume("tour", false, (tag, delivery) -> {}, tag -> {});
        channel.queueDeclare("log", true, false, false, Map.of("x-queue-type", "stream"));
        publish("log", "entry-1", Map.of(), "one");
        try (Admin kafka = Admin.create(Map.of("bootstrap.servers", TestServer.HOST + ":" + server.kafkaPort()))) {
            kafka.alterConsumerGroupOffsets("readers", Map.of(new TopicPartition("log", 0), new OffsetAndMetadata(0)))
                    .all()
                    .get();
        }

        for (Locator entry : page.locator(".menu a").all()) {
            entry.dispatchEvent("click");
            assertLoaded(entry.textContent());
        }
        for (String subject : List.of("queues/%2F/tour", "streams/%2F/log", "groups/%2F/readers")) {
            String name = subject.substring(subject.lastIndexOf('/') + 1);
            open(subject);
            assertLoaded(name);
            for (Locator tab : page.locator(".tabs a").all()) {
                tab.dispatchEvent("click");
                assertThat(tab).hasAttribute("aria-current", "page");
                assertLoaded(name);
            }
        }
    }

    @Test
    void aLongListIsFilteredAndPaged() throws Exception {
        for (int i = 100; i < 160; i++) {
            channel.queueDeclareNoWait("many-" + i, true, false, false, Map.of());
        }
        channel.queueDeclare("other", true, false, false, Map.of());

        open("queues");
        page.getByLabel("Filter queues").fill("many-");
        assertThat(page.locator(".pager")).hasText("1 to 50 of 60");
        named(BUTTON, "Next page").click();

        assertThat(page.locator("tbody a").first()).hasText("many-150");
        assertThat(page.locator("tbody a")).hasCount(10);
    }

    @Test
    void theKeyboardAloneTracesAndDeletesAMessage() throws Exception {
        channel.queueDeclare("keys", true, false, false, Map.of());
        publish("keys", "key-1", Map.of(), "one");
        open("groups");
        assertThat(page.locator("h1")).hasText("Groups");

        page.keyboard().press("/");
        page.keyboard().type("key-1\n");
        tabTo(named(LINK, "keys"));
        tabTo(page.locator(".tabs").getByText("Messages"));
        tabTo(named(BUTTON, "Delete all"));
        tabTo(page.getByRole(DIALOG).getByText("Delete", new Locator.GetByTextOptions().setExact(true)));

        assertThat(page.locator(".toasts")).containsText("Deleted 1 message.");
        assertThat(channel.messageCount("keys")).isZero();
    }

    @Test
    void aLimitAndAKeyAreMadeAndRemoved() {
        open("limits");
        named(BUTTON, "Limit a virtual host").click();
        page.getByLabel("Value").fill("900");
        confirm("Save");
        assertThat(row("max-connections")).containsText("900");
        named(BUTTON, "Lift max-connections of /").click();
        confirm("Lift");
        assertThat(row("max-connections")).hasCount(0);

        open("keys");
        named(BUTTON, "New key").click();
        confirm("Create");
        assertThat(page.locator("main .notice")).containsText("AWS_SECRET_ACCESS_KEY");
        row("MRAK").getByRole(BUTTON).click();
        confirm("Delete");
        assertThat(page.locator("main .notice, tbody tr")).hasCount(0);
    }

    @Test
    void aFileOfDefinitionsGoesInAndOutWithItsNumbersWhole(@TempDir Path folder) throws IOException {
        String file =
                "{'queues': [{'vhost': '/', 'name': 'imported', 'colour': 1, 'arguments': {'x-max-length': 9007199254740993}}]}";
        open("definitions");
        named(BUTTON, "Import").click();
        page.getByLabel("File", exactLabel())
                .setInputFiles(Files.writeString(folder.resolve("in.json"), file.replace('\'', '"')));
        confirm("Import");
        assertThat(row("queues[0]")).containsText("'colour' is not known");

        named(BUTTON, "Export").click();
        assertThat(Files.readString(
                        page.waitForDownload(() -> confirm("Export")).path()))
                .contains("\"x-max-length\":9007199254740993");
    }

    @Test
    void afterALogoutOnlyTheRightPasswordLeadsBackIn() {
        open("users");
        assertThat(page.request().get("/api/users", AS_THE_CONSOLE).status()).isEqualTo(200);
        named(BUTTON, "Log out").click();
        assertThat(page.getByLabel("Password")).isVisible();
        assertThat(page.request().get("/api/users", AS_THE_CONSOLE).status()).isEqualTo(401);

        logIn("wrong");
        assertThat(page.getByRole(ALERT)).isVisible();
        logIn("guest");

        assertThat(page.locator("h1")).hasText("Users");
        assertThat(troubles.take()).allMatch(trouble -> trouble.startsWith("401 "));
    }

    private static void logIn(String password) {
        page.getByLabel("User", exactLabel()).fill("guest");
        page.getByLabel("Password").fill(password);
        page.keyboard().press("Enter");
    }

    /** It returns once the page has followed the address. */
    private static void open(String place) {
        page.evaluate("place => { location.hash = '#/' + place }", place);
        assertThat(page.locator(".menu a[aria-current]")).hasAttribute("href", "#/" + place.split("[/?]", 2)[0]);
    }

    /** Presses Tab until the focus is on it, and then Enter. */
    private static void tabTo(Locator target) {
        for (int presses = 0; !(boolean) target.evaluate("it => it === document.activeElement"); presses++) {
            assertThat(presses).as("presses of Tab").isLessThan(20);
            page.keyboard().press("Tab");
        }
        page.keyboard().press("Enter");
    }

    private static void confirm(String verb) {
        page.getByRole(DIALOG)
                .getByRole(BUTTON, new Locator.GetByRoleOptions().setName(verb))
                .click();
    }

    private static void assertLoaded(String title) {
        assertThat(page.locator("h1")).hasText(title);
        assertThat(page.locator(".loading, [role=alert]")).hasCount(0);
        troubles.awaitAnswers();
    }

    private static void assertNoMarkup() {
        assertThat(page.locator("main img, main script")).hasCount(0);
        assertThat(page.title()).endsWith("Millrace");
    }

    private static Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    private static Locator row(String text) {
        return page.locator("tbody tr").filter(new Locator.FilterOptions().setHasText(text));
    }

    private static Page.GetByLabelOptions exactLabel() {
        return new Page.GetByLabelOptions().setExact(true);
    }

    private static String escaped(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    private void declareWithDeadLetters(String queue, String dead) throws IOException {
        channel.queueDeclare(dead, true, false, false, Map.of());
        Map<String, Object> arguments =
                Map.of("x-delivery-limit", 1, "x-dead-letter-exchange", "", "x-dead-letter-routing-key", dead);
        channel.queueDeclare(queue, true, false, false, arguments);
    }

    private void publish(String queue, String id, Map<String, Object> headers, String body) throws Exception {
        BasicProperties properties =
                new BasicProperties.Builder().messageId(id).headers(headers).build();
        channel.basicPublish("", queue, properties, body.getBytes(UTF_8));
        channel.waitForConfirmsOrDie();
    }

    /** Takes the first message, as a worker that fails on it. */
    private void fail(String queue, String error, boolean requeue) throws IOException {
        GetResponse taken = channel.basicGet(queue, false);
        long tag = taken.getEnvelope().getDeliveryTag();
        BasicProperties about = new BasicProperties.Builder()
                .headers(Map.of("x-error-for", tag))
                .build();
        channel.basicPublish("", "amq.error", about, error.getBytes(UTF_8));
        channel.basicReject(tag, requeue);
        channel.queueDeclarePassive(queue); // Its answer follows the rejection.
    }
}
