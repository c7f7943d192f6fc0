package io.millrace.console;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Request;
import com.microsoft.playwright.Response;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Scripts that failed, breaches of the content security policy, and requests that failed or went to another site. */
final class Troubles {
    /** A page gives up its own requests when it is left. */
    private static final String GIVEN_UP = "net::ERR_ABORTED";

    private final Page page;
    private final List<String> seen = new ArrayList<>();
    private final Set<Request> unanswered = new HashSet<>();

    Troubles(Page page, String site) {
        this.page = page;
        page.onPageError(seen::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                seen.add(message.text());
            }
        });
        page.onRequest(request -> {
            unanswered.add(request);
            if (!request.url().startsWith(site + "/")) {
                seen.add("another site: " + request.url());
            }
        });
        page.onResponse(response -> {
            if (!response.ok() && !isExpected(response)) {
                seen.add(response.status() + " " + response.url());
            }
        });
        page.onRequestFinished(unanswered::remove);
        page.onRequestFailed(request -> {
            unanswered.remove(request);
            if (!GIVEN_UP.equals(request.failure())) {
                seen.add(request.failure() + " " + request.url());
            }
        });
    }

    void awaitAnswers() {
        page.waitForCondition(unanswered::isEmpty);
    }

    /** Those since the last call. */
    List<String> take() {
        List<String> taken = List.copyOf(seen);
        seen.clear();
        return taken;
    }

    /** The console learns from these that nobody is logged in, and that an open message has left its queue. */
    private static boolean isExpected(Response response) {
        return (response.status() == 401 && response.url().endsWith("/api/whoami"))
                || (response.status() == 404 && response.url().contains("/messages/"));
    }
}
