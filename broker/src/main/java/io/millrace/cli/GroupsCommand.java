package io.millrace.cli;

import io.millrace.admin.figures.GroupReport;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "groups",
        description = "List the consumer groups and share groups with their lag, or show one.",
        footer = {"%nExample:", "  millrace groups billing"})
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class GroupsCommand implements Callable<Integer> {
    @Mixin
    private FigureFlags flags;

    @Mixin
    private Output out;

    @Parameters(arity = "0..1", paramLabel = "GROUP", description = "Default: a list.")
    private @Nullable String group;

    @Override
    public Integer call() throws InterruptedException {
        if (group == null) {
            flags.show("/api/groups" + flags.among(), GroupReport.Page.class, out, page -> print(page.items()));
        } else {
            flags.show("/api/groups" + flags.at(group), GroupReport.class, out, this::printOne);
        }
        return 0;
    }

    private void printOne(GroupReport report) {
        print(List.of(report));
        Table partitions = new Table("STREAM", ">PARTITION", ">OFFSET", ">END", ">LAG");
        report.partitions()
                .forEach(
                        each -> partitions.row(each.stream(), each.partition(), each.offset(), each.end(), each.lag()));
        out.line("");
        out.table(partitions);
        if (!report.members().isEmpty()) {
            Table members = new Table("MEMBER", "CLIENT", "HOST");
            report.members().forEach(each -> members.row(each.id(), each.clientId(), each.host()));
            out.line("");
            out.table(members);
        }
    }

    private void print(List<GroupReport> groups) {
        Table table = new Table("VHOST", "GROUP", "TYPE", "STATE", ">MEMBERS", ">LAG");
        groups.forEach(each ->
                table.row(each.vhost(), each.name(), each.type(), each.state(), each.memberCount(), each.lag()));
        out.table(table);
    }
}
