package io.millrace.server;

import io.millrace.protocol.kafka.api.Brokers;
import io.netty.util.NetUtil;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = ServeCommand.NAME, description = "Run the broker until it is told to stop.")
@SuppressWarnings("NullAway.Init")
final class ServeCommand implements Runnable {
    static final String NAME = "serve";

    @Spec
    private CommandSpec spec;

    @Mixin
    private SettingFlags flags;

    @Override
    public void run() {
        ServerOptions options = flags.options(spec.commandLine());
        PrintWriter out = spec.commandLine().getOut();
        try (Server server = new Server(options)) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stopOnSignal(server, out), "millrace-stop"));
            if (!server.awaitReady()) {
                return;
            }
            out.println("Data folder  " + options.data());
            if (options.express()) {
                out.println("Express mode A power cut may lose the last confirmed messages.");
            }
            server.amqpAddresses().urls("amqp", "amqps").forEach(url -> out.println("AMQP         " + url));
            for (KafkaListeners.Listener listener : options.kafka().listeners()) {
                server.kafkaAddresses(listener.name())
                        .forEach(address -> out.println("Kafka        " + NetUtil.toSocketAddressString(address)
                                + (listener.tls() || listener.sasl() ? ", " + listener.protocol() : "")
                                + remark(listener, address)));
            }
            server.awsAddresses().urls("http", "https").forEach(url -> out.println("AWS          " + url));
            server.stompAddresses().urls("tcp", "ssl").forEach(url -> out.println("STOMP        " + url));
            server.httpAddresses().urls("http", "https").forEach(url -> out.println("HTTP         " + url));
            boolean guest = options.logins().namesGuest();
            out.println("Login        "
                    + (guest ? "guest / guest" : options.logins().user() + ", with the password in admin.password"));
            out.println("Millrace ready");
            out.flush();
            server.awaitEnd();
        }
    }

    private static String remark(KafkaListeners.Listener listener, InetSocketAddress address) {
        String advertised = listener.endpoint(address.getPort());
        boolean isPlain = advertised.equals(NetUtil.toSocketAddressString(
                NetUtil.toAddressString(listener.addresses().get(0)), address.getPort()));
        return isPlain || listener.advertisedHost().equals(Brokers.ADDRESS_CALLED)
                ? ""
                : ", advertised as " + advertised;
    }

    /** A stop that was asked for and went well exits with 0, not with the signal's number. */
    private static void stopOnSignal(Server server, PrintWriter out) {
        server.close();
        if (!server.hasFailed()) {
            out.println("Millrace stopped");
            out.flush();
            Runtime.getRuntime().halt(0);
        }
    }
}
