package io.millrace.server;

import io.millrace.demo.Traffic;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "demo",
        description = "Run a throw-away server with a small shop's traffic, to explore.",
        footer = {"%nExample:", "  millrace demo --free-ports"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class DemoCommand implements Callable<Integer> {
    private static final int USUAL_HTTP_PORT = 15_672;

    @Spec
    private CommandSpec spec;

    @Option(names = "--port-offset", paramLabel = "N", description = "Add N to every port.")
    private int portOffset;

    @Option(names = "--free-ports", description = "Take any free ports, to run beside another broker.")
    private boolean freePorts;

    private @Nullable Server server;
    private @Nullable Traffic traffic;
    private boolean ended;

    @Override
    public Integer call() throws IOException {
        Path folder = Files.createTempDirectory("millrace-demo");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> end(folder), "millrace-stop"));
        try {
            start(folder).awaitEnd();
        } finally {
            end(folder);
        }
        return ExitCode.OK;
    }

    private synchronized Server start(Path folder) {
        // Neither the environment nor a file counts: they may name a real folder, address or cluster.
        Map<String, String> flags = new HashMap<>();
        flags.put(Setting.DATA.key(), folder.toString());
        flags.put(Setting.PORT_OFFSET.key(), String.valueOf(portOffset));
        if (freePorts) {
            Stream.of(Setting.values())
                    .filter(setting -> setting.key().endsWith(".port"))
                    .forEach(setting -> flags.put(setting.key(), "0"));
        }
        Server started = new Server(ServerOptions.of(new Settings(flags, Map.of(), null)));
        server = started;
        if (started.awaitReady()) {
            InetSocketAddress amqp = started.amqpAddresses().plain().get(0);
            InetSocketAddress kafka = started.kafkaAddresses("PLAINTEXT").get(0);
            traffic = Traffic.start(amqp, kafka);
            welcome(started.httpAddresses().plain().get(0), amqp, kafka);
        }
        return started;
    }

    private void welcome(InetSocketAddress http, InetSocketAddress amqp, InetSocketAddress kafka) {
        String url = "http://" + NetUtil.toSocketAddressString(http);
        PrintWriter out = spec.commandLine().getOut();
        out.print("""
                A small shop is running, and a few things are wrong with it.

                  Console   %s  (guest / guest)
                  AMQP      amqp://%s
                  Kafka     %s

                Try these in another terminal:

                %s  millrace queue list                  # what is stuck?
                  millrace queue causes payments.dead  # why do payments fail?
                  millrace queue browse orders.dead    # look at the poison message
                  millrace trace order-17              # what happened to it?
                  millrace trace order-3               # follow an order from worker to worker
                  millrace advice emails               # how many mailers does it take?
                  millrace tail clicks                 # watch a Kafka topic

                Millrace ready. Ctrl-C ends the demo and removes its data.
                """.formatted(
                        url,
                        NetUtil.toSocketAddressString(amqp),
                        NetUtil.toSocketAddressString(kafka),
                        http.getPort() == USUAL_HTTP_PORT ? "" : "  export MILLRACE_URL=" + url + "\n"));
        out.flush();
    }

    private synchronized void end(Path folder) {
        if (ended) {
            return;
        }
        ended = true;
        if (traffic != null) {
            traffic.close();
        }
        if (server != null) {
            server.close();
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot remove " + folder, e);
        }
    }
}
