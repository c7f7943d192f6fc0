package io.millrace.server;

import io.millrace.bench.BenchCommand;
import io.millrace.cli.ActivityCommand;
import io.millrace.cli.AdviceCommand;
import io.millrace.cli.BackupCommand;
import io.millrace.cli.BindingCommand;
import io.millrace.cli.ConnectionCommand;
import io.millrace.cli.DefinitionsCommand;
import io.millrace.cli.ExchangeCommand;
import io.millrace.cli.FiguresCommand;
import io.millrace.cli.GroupsCommand;
import io.millrace.cli.KeyCommand;
import io.millrace.cli.LimitCommand;
import io.millrace.cli.LinkCommand;
import io.millrace.cli.MessageCommand;
import io.millrace.cli.PermissionCommand;
import io.millrace.cli.PolicyCommand;
import io.millrace.cli.QueueCommand;
import io.millrace.cli.ReceiveCommand;
import io.millrace.cli.SendCommand;
import io.millrace.cli.StreamsCommand;
import io.millrace.cli.TailCommand;
import io.millrace.cli.TraceCommand;
import io.millrace.cli.UserCommand;
import io.millrace.cli.VhostCommand;
import io.millrace.codec.Printable;
import java.io.PrintWriter;
import java.security.Security;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The {@code millrace} command.
 *
 * <p>A subcommand reports a mistake in its arguments by throwing {@link ParameterException}, which exits with 2. Any
 * other exception is a failure: its message is printed as one line, and the exit status is 1.
 */
@Command(
        name = "millrace",
        description = "A message broker on one journal.",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        scope = ScopeType.INHERIT)
public final class Main {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            ServeCommand.class,
            DemoCommand.class,
            RehearseCommand.class,
            ConfigCommand.class,
            ClusterCommand.class,
            QueueCommand.class,
            MessageCommand.class,
            SendCommand.class,
            ReceiveCommand.class,
            TailCommand.class,
            ExchangeCommand.class,
            BindingCommand.class,
            PolicyCommand.class,
            DefinitionsCommand.class,
            ConnectionCommand.class,
            FiguresCommand.class,
            AdviceCommand.class,
            StreamsCommand.class,
            GroupsCommand.class,
            TraceCommand.class,
            ActivityCommand.class,
            LinkCommand.class,
            UserCommand.class,
            PermissionCommand.class,
            VhostCommand.class,
            LimitCommand.class,
            KeyCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            VerifyCommand.class,
            BenchCommand.class);

    private static final Pattern URL_LOGIN = Pattern.compile("://.*@");

    private Main() {}

    public static void main(String[] args) {
        // Watching buffers for leaks and for use after release costs time on every message. Tests keep both on.
        System.getProperties().putIfAbsent("io.netty.buffer.checkAccessible", "false");
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
        // Or SLF4J would open every jar to look for it.
        System.getProperties().putIfAbsent("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
        System.getProperties().putIfAbsent("slf4j.internal.verbosity", "WARN");
        // A peer's name may appear or move at any moment, as in a StatefulSet.
        Security.setProperty("networkaddress.cache.ttl", "1");
        Security.setProperty("networkaddress.cache.negative.ttl", "1");
        // A second handshake in TLS 1.2 could show another certificate, and costs the server far more than the client.
        System.getProperties().putIfAbsent("jdk.tls.rejectClientInitiatedRenegotiation", "true");
        // Picocli is slow to start, and so are the server's libraries.
        CompletableFuture<?> libraries = args.length > 0 && args[0].equals(ServeCommand.NAME)
                ? Libraries.loadAhead()
                : CompletableFuture.completedFuture(true);
        CommandLine millrace = commandLineFor(args);
        libraries.join();
        System.exit(millrace.execute(args));
    }

    static CommandLine commandLineFor(String[] args) {
        return commandLine(subcommandsFor(args));
    }

    static CommandLine commandLine() {
        return commandLine(SUBCOMMANDS);
    }

    /** Picocli takes long over each subcommand, so one that is named is loaded alone. */
    private static List<Class<?>> subcommandsFor(String[] args) {
        for (Class<?> subcommand : SUBCOMMANDS) {
            if (args.length > 0
                    && subcommand.getAnnotation(Command.class).name().equals(args[0])) {
                return List.of(subcommand);
            }
        }
        return SUBCOMMANDS;
    }

    private static CommandLine commandLine(List<Class<?>> subcommands) {
        CommandLine millrace = new CommandLine(new Main());
        subcommands.forEach(millrace::addSubcommand);
        return millrace.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((mistake, args) -> reportMistake(mistake))
                .setExecutionExceptionHandler((failure, command, parsed) -> reportFailure(failure, command));
    }

    private static int reportMistake(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        PrintWriter err = command.getErr();
        err.println(oneLine(mistake));
        if (!UnmatchedArgumentException.printSuggestions(mistake, err)
                && !command.getSubcommands().isEmpty()) {
            err.println("The commands are "
                    + String.join(", ", command.getHelp().subcommands().keySet()) + ".");
        }
        err.println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception failure, CommandLine command) {
        LoggerFactory.getLogger(Main.class).debug("The command failed", failure);
        command.getErr().println(oneLine(failure));
        return ExitCode.SOFTWARE;
    }

    private static String oneLine(Throwable problem) {
        String message = Objects.requireNonNullElse(problem.getMessage(), problem.toString());
        Throwable cause = problem.getCause();
        if (cause != null && message.equals(cause.toString())) {
            return oneLine(cause); // A wrapper, such as CompletionException, with nothing of its own to say.
        }
        // The parser quotes arguments that it cannot place, and one may be a URL with a password.
        return "millrace: "
                + Printable.of(URL_LOGIN
                        .matcher(message.replaceAll("\\s*\\R\\s*", " "))
                        .replaceAll("://"));
    }
}
