package io.millrace.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code -Dembedded.starts} sets how many brokers come and go. */
@EnabledOnOs(OS.LINUX)
class LeaksTest {
    private static final Path TEMPORARY = Path.of(System.getProperty("java.io.tmpdir"));

    /** The JDK starts each on first use, from whichever thread that is. */
    private static final List<String> SHARED_BY_THE_JDK = List.of("process reaper", "CompletableFutureDelayScheduler");

    @Test
    void aClosedBrokerLeavesNoThreadFileOrFolder() throws Exception {
        useABroker();
        int open = openFiles().size();

        for (int left = Integer.getInteger("embedded.starts", 20); left > 0; left--) {
            Path folder = useABroker();
            assertThat(folder).doesNotExist();
        }

        await().untilAsserted(() -> {
            assertThat(Thread.getAllStackTraces().keySet()).noneMatch(LeaksTest::isABrokers);
            assertThat(openFiles()).hasSizeLessThanOrEqualTo(open);
        });
    }

    /** Returns its folder. */
    private static Path useABroker() throws Exception {
        try (Millrace broker = Millrace.start();
                Connection connection = MillraceTest.connect(broker)) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("orders", true, false, false, Map.of());
            MillraceTest.send(channel, "orders", Map.of());
            return openFiles().stream()
                    .filter(file -> file.endsWith("lock") && file.startsWith(TEMPORARY))
                    .findFirst()
                    .orElseThrow()
                    .getParent();
        }
    }

    private static boolean isABrokers(Thread thread) {
        if (SHARED_BY_THE_JDK.contains(thread.getName())) {
            return false;
        }
        ClassLoader loader = thread.getContextClassLoader();
        return thread.getName().startsWith("millrace") || (loader != null && "millrace".equals(loader.getName()));
    }

    private static List<Path> openFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    files.add(Files.readSymbolicLink(descriptor));
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is not open.
                }
            }
        }
        return files;
    }
}
