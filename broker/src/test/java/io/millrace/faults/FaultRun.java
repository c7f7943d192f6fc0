package io.millrace.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeoutException;

/** Harms a cluster of real processes and checks what its clients saw. It takes minutes, and is no part of the build. */
public final class FaultRun {
    private static final String USAGE = """
            From the checkout:
              mvn -q -Dquick -f broker -Drun='io.millrace.faults.FaultRun SCENARIO'
            Scenarios:
              mixed [minutes=30] [seed]   random faults of every kind
              soak [minutes=60]           every protocol and a kill each minute
              failover                    the pause in confirms when a node dies or freezes
              steady [minutes=10]         saturating load, which must cause no election
              rejoin [gigabytes=4]        an emptied node fetches a backlog in small memory""";
    private static final int FOUNDERS = 3;

    private final Timeline timeline = new Timeline();
    private final Violations violations = new Violations(example -> timeline.say("VIOLATION " + example));
    private final History history = new History(violations);

    private FaultRun() {}

    public static void main(String[] arguments) throws IOException {
        Scenario scenario;
        try {
            scenario = parse(List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + USAGE);
            System.exit(2);
            return;
        }
        System.exit(new FaultRun().run(scenario) ? 0 : 1);
    }

    private static Scenario parse(List<String> arguments) {
        String name = arguments.isEmpty() ? "" : arguments.get(0);
        return switch (name) {
            case "mixed" ->
                new MixedScenario(
                        minutes(amount(arguments, 30)),
                        arguments.size() > 2
                                ? Long.parseLong(arguments.get(2))
                                : new SplittableRandom().nextInt(1_000_000));
            case "soak" -> new SoakScenario(minutes(amount(arguments, 60)));
            case "failover" -> new FailoverScenario();
            case "steady" -> new SteadyScenario(minutes(amount(arguments, 10)));
            case "rejoin" -> new RejoinScenario(amount(arguments, 4));
            default -> throw new IllegalArgumentException("There is no scenario '" + name + "'.");
        };
    }

    private static double amount(List<String> arguments, double usual) {
        double amount = arguments.size() > 1 ? Double.parseDouble(arguments.get(1)) : usual;
        if (amount <= 0 || !Double.isFinite(amount)) {
            throw new IllegalArgumentException("Minutes and gigabytes must be positive, not " + amount + ".");
        }
        return amount;
    }

    private static Duration minutes(double minutes) {
        return Duration.ofSeconds(Math.round(minutes * 60));
    }

    /** Returns whether it passed. */
    private boolean run(Scenario scenario) throws IOException {
        Path folder = Files.createTempDirectory(Path.of("broker", "target").toAbsolutePath(), "faults-");
        timeline.say(scenario + " in " + folder);
        try (Cluster cluster = Cluster.found(folder, FOUNDERS, scenario.launch(), scenario.links())) {
            play(scenario, cluster);
        } catch (IOException | TimeoutException | RuntimeException e) {
            violations.add(Rule.UNFINISHED, e.toString());
            e.printStackTrace();
        }

        if (violations.isEmpty()) {
            Folders.delete(folder);
            timeline.say("PASSED " + scenario);
            return true;
        }
        violations.examples().forEach(System.out::println);
        timeline.say("FAILED " + scenario + " with " + violations.counts() + "; data and logs are in " + folder);
        return false;
    }

    private void play(Scenario scenario, Cluster cluster) throws IOException, TimeoutException {
        try (Workload workload = new Workload(cluster::members, history, violations, new SplittableRandom())) {
            workload.declare();
            scenario.play(new Stage(cluster, workload, history, violations, timeline));
            timeline.say("drain");
            workload.drain();
            timeline.say(history.confirmedCount() + " messages confirmed, " + workload.deliveries() + " deliveries");
        } finally {
            cluster.complaints().forEach(complaint -> violations.add(Rule.NODE_FAILED, complaint));
        }
    }
}
