package io.millrace.console;

import static org.junit.jupiter.api.Assumptions.abort;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The machine's own Chromium, driven by Playwright on the machine's own Node.js. Nothing is downloaded. */
final class Chromium implements AutoCloseable {
    /** Without these it calls its maker's servers at every start. */
    private static final List<String> FLAGS = List.of(
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-quic",
            "--disable-gpu",
            "--no-first-run");

    private final Playwright playwright;
    private final Browser browser;

    Chromium() {
        Path chromium = find("chromium", "chromium-headless-shell", "chromium", "google-chrome");
        Map<String, String> environment = Map.of(
                "PLAYWRIGHT_NODEJS_PATH", find("node", "node").toString(), "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1");
        playwright = Playwright.create(new Playwright.CreateOptions().setEnv(environment));
        try {
            browser = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(chromium)
                            .setArgs(FLAGS));
        } catch (RuntimeException e) {
            playwright.close();
            throw e;
        }
    }

    /** It has no cookies and no history. */
    BrowserContext newWindow(String url) {
        return browser.newContext(
                new Browser.NewContextOptions().setBaseURL(url).setViewportSize(1280, 800));
    }

    @Override
    public void close() {
        playwright.close();
    }

    /** The property {@code browser.PROGRAM} names it, or else the PATH has it under one of the names. */
    private static Path find(String program, String... names) {
        String given = System.getProperty("browser." + program);
        if (given != null) {
            return Path.of(given);
        }
        List<String> folders = List.of(System.getenv("PATH").split(File.pathSeparator, -1));
        return Stream.of(names)
                .flatMap(name -> folders.stream().map(folder -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort("the console's tests need " + program + ", which is not on the PATH"));
    }
}
