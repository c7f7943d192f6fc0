package io.millrace.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class MainTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final CommandLine millrace = Main.commandLine();

    /** A broker that accepts connections and never says a word. */
    private ServerSocket silent;

    @BeforeEach
    void listen() throws IOException {
        silent = new ServerSocket(0, 10, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    @AfterEach
    void stopListening() throws IOException {
        silent.close();
    }

    @Test
    void printsTheVersion() {
        assertThat(run("--version")).isZero();
        assertThat(out.toString()).matches("millrace \\d+\\.\\d+\\.\\d+\\S*\\R");
    }

    @Test
    void aMissingCommandIsAUsageError() {
        assertThat(run()).isEqualTo(2);
        assertThat(err.toString()).contains("The commands are serve, demo, config, ", "millrace --help");
    }

    @Test
    void anUnknownVerbIsAnsweredWithThoseThatExist() {
        assertThat(run("policy", "xyz")).isEqualTo(2);
        assertThat(err.toString()).contains("The commands are delete, list, set.");
    }

    @Test
    void aFailureIsOneLineThatNamesItsCause() {
        Callable<Integer> failing = () -> {
            throw new CompletionException(new IOException("the disk\n  is full"));
        };
        millrace.addSubcommand("fail", CommandSpec.wrapWithoutInspection(failing));

        assertThat(run("fail")).isEqualTo(1);
        assertThat(err.toString().lines()).containsExactly("millrace: the disk is full");
    }

    @ParameterizedTest
    @CsvSource({
        "--senders, 0",
        "--receivers, 1001",
        "--batch, 5-2",
        "--batch, 0",
        "--size, 23",
        "--rate, 0",
        "--duration, 0",
        "--duration, soon",
        "--warm-up, -1s",
        "--prefetch, 65536",
        "--queue-type, stream",
        "--queue, ''",
        "--timeout, 0"
    })
    void aBadBenchOptionIsNamed(String option, String value) {
        assertThat(run("bench", "--url", "amqp://" + address(), option, value)).isEqualTo(2);
        assertThat(err.toString()).startsWith("millrace: ").contains(option).hasLineCount(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--url=http://me:secret@",
                "--url=me:secret@",
                "--url=amqp://me:secret word@",
                "--url=amqp://me:secret:2@",
                "--url=amqp://me:secret@2@",
                "--ulr=amqp://me:secret@",
                "amqp://me:secret@"
            })
    void aBadUrlIsRefusedWithoutShowingItsPassword(String start) {
        assertThat(run("bench", "--url", "amqp://" + address(), start + address()))
                .isEqualTo(2);
        assertThat(err.toString()).doesNotContain("secret");
    }

    @Test
    void benchGivesUpOnASilentBroker() {
        assertThat(run("bench", "--url", "amqp://me:secret@" + address(), "--timeout", "200ms"))
                .isEqualTo(1);
        assertThat(err.toString())
                .startsWith("millrace: cannot connect to " + address())
                .doesNotContain("secret")
                .hasLineCount(1);
    }

    private String address() {
        return "127.0.0.1:" + silent.getLocalPort();
    }

    private int run(String... args) {
        return millrace.setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(args);
    }
}
