package io.millrace.cli;

import io.millrace.node.ClusterStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A cluster's status, for people. */
final class StatusTable {
    private static final String UNKNOWN = "-";

    private StatusTable() {}

    static List<String> lines(ClusterStatus status) {
        Table table = new Table("NODE", "ADDRESS", "ROLE", "VOTES", "READY", "LAG", "FEATURE LEVEL", "SAFE TO STOP");
        status.members().forEach(member -> table.row(cells(member).toArray()));
        List<String> lines = new ArrayList<>(List.of(summary(status), ""));
        lines.addAll(table.lines());
        return lines;
    }

    private static String summary(ClusterStatus status) {
        String leader = status.leader() == 0 ? "There is no leader" : "Node " + status.leader() + " leads";
        return leader + ", as node " + status.node() + " sees it. Term " + status.term() + ", feature level "
                + status.featureLevel() + ".";
    }

    private static List<String> cells(ClusterStatus.Member member) {
        return List.of(
                String.valueOf(member.id()),
                member.address().isEmpty() ? UNKNOWN : Terminal.printable(member.address()),
                member.role().name().toLowerCase(Locale.ROOT).replace('_', ' '),
                yesOrNo(member.votes()),
                yesOrNo(member.ready()),
                member.lag() < 0 ? UNKNOWN : String.valueOf(member.lag()),
                member.featureLevel() == 0 ? UNKNOWN : String.valueOf(member.featureLevel()),
                yesOrNo(member.safeToStop()));
    }

    private static String yesOrNo(boolean fact) {
        return fact ? "yes" : "no";
    }
}
