package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.admin.Json;
import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What a command prints. No control character gets through, whoever wrote the text. */
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
final class Output {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(names = "--json", description = "Print JSON, for scripts.")
    private boolean json;

    boolean wantsJson() {
        return json;
    }

    void line(String text) {
        print(spec.commandLine().getOut(), Terminal.printable(text));
    }

    void table(Table table) {
        table.lines().forEach(this::line);
    }

    void json(Record value) {
        print(spec.commandLine().getOut(), Terminal.json(Json.write(value)));
    }

    /** An answer as the server gave it. */
    void json(byte[] answer) {
        print(spec.commandLine().getOut(), Terminal.json(new String(answer, UTF_8)));
    }

    /** Prints one or the other, as the flag says. */
    void either(Record forScripts, String forPeople) {
        if (json) {
            json(forScripts);
        } else {
            line(forPeople);
        }
    }

    void either(Record forScripts, Table forPeople) {
        if (json) {
            json(forScripts);
        } else {
            table(forPeople);
        }
    }

    /** Progress and hints go to the error stream, so that they stay out of a pipe. */
    void remark(String text) {
        print(spec.commandLine().getErr(), Terminal.printable(text));
    }

    /** Whether the output is lost, as when the next command of a pipe has ended. */
    boolean isBroken() {
        return spec.commandLine().getOut().checkError();
    }

    private static void print(PrintWriter stream, String line) {
        stream.println(line);
        stream.flush();
    }
}
