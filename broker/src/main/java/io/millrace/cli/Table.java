package io.millrace.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows of text in columns. */
final class Table {
    private static final String RIGHT = ">";

    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    /** A heading that starts with {@code >} has its column aligned to the right. */
    Table(String... headings) {
        this.headings = List.of(headings);
        rows.add(Stream.of(headings)
                .map(heading -> heading.substring(heading.startsWith(RIGHT) ? 1 : 0))
                .toList());
    }

    Table row(Object... cells) {
        rows.add(Stream.of(cells)
                .map(cell -> Terminal.printable(String.valueOf(cell)))
                .toList());
        return this;
    }

    List<String> lines() {
        int[] widths = IntStream.range(0, headings.size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElseThrow())
                .toArray();
        return rows.stream().map(row -> line(row, widths)).toList();
    }

    private String line(List<String> row, int[] widths) {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = row.get(column);
            String padding = " ".repeat(widths[column] - width(cell));
            line.append(headings.get(column).startsWith(RIGHT) ? padding + cell : cell + padding)
                    .append("  ");
        }
        return line.toString().stripTrailing();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
