package io.millrace.sim;

import io.millrace.engine.command.DeleteQueue;
import io.millrace.engine.command.group.CommitOffsets;
import io.millrace.engine.command.group.DeleteGroup;
import io.millrace.engine.command.group.DeleteOffsets;
import io.millrace.engine.command.group.GroupType;
import io.millrace.engine.command.group.Offset;
import io.millrace.engine.command.stream.Append;
import io.millrace.engine.command.stream.ConfigureStream;
import io.millrace.engine.command.stream.CreateStream;
import io.millrace.engine.command.stream.DeleteStream;
import io.millrace.engine.command.stream.GrowStream;
import io.millrace.engine.command.stream.PartitionRef;
import io.millrace.engine.command.stream.StreamRef;
import io.millrace.engine.command.stream.Truncate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What Kafka's applications do. A new feature is one more action here, and one more rule in {@link StreamModel}. */
final class StreamTraffic implements Workload {
    private static final List<String> STREAMS = List.of("s0", "s1");

    private final Dice dice;
    private final History history;
    private final RecordBatches batches;
    private final List<StreamWriter> writers = new ArrayList<>();
    private final Choices<Consumer<Line>> actions;
    private final int partitions;
    private final boolean compacts;

    /** Null in the seeds that have no queues on streams. */
    private final FeedTraffic feeds;

    private long lastPosition;

    StreamTraffic(Dice dice, History history) {
        this.dice = dice;
        this.history = history;
        this.batches = new RecordBatches(dice);
        this.partitions = dice.between(1, 2);
        this.compacts = dice.flip();
        this.feeds = !compacts && !dice.oneIn(4) ? new FeedTraffic(dice.fork(), STREAMS) : null;
        for (int left = dice.between(1, 4); left > 0; left--) {
            writers.add(new StreamWriter(dice.fork(), history, batches, dice.pick("", "a", "b", "c")));
        }
        StreamReader reader = new StreamReader(dice.fork(), history);
        this.actions = new Choices<Consumer<Line>>(dice)
                .always(50, this::write)
                .always(10, line -> reader.browse(line, partition()))
                .often(6, this::writeUnnumbered)
                .often(4, line -> reader.catchUp(line, partition()))
                .often(4, line -> reader.follow(line, partition()))
                .often(1, Line::endLongPolls)
                .often(2, this::truncate)
                .often(1, this::administer);
        if (!dice.oneIn(3)) {
            addGroups();
        }
    }

    @Override
    public String host() {
        return StreamModel.HOST;
    }

    @Override
    public void greet(Client.Session session) {
        STREAMS.forEach(name -> create(session.line(), name));
    }

    @Override
    public void act(Client.Session session) {
        for (int left = dice.between(1, 2); left > 0; left--) {
            actions.draw().accept(session.line());
        }
        if (feeds != null && dice.flip()) {
            feeds.act(session);
        }
    }

    /** Retention alone must free everything. */
    @Override
    public void drain(Client client) {
        FeedTraffic.QUEUES.forEach(name -> client.openSession().send(new DeleteQueue(name, false, false)));
        for (String name : STREAMS) {
            client.line()
                    .call(new ConfigureStream(
                            StreamRef.named(name),
                            true,
                            List.of(),
                            new TreeMap<>(Map.of("retention.ms", "100")),
                            false));
        }
    }

    @Override
    public List<String> queues() {
        return STREAMS;
    }

    private void addGroups() {
        List<GroupType> types = dice.pick(
                List.of(GroupType.CLASSIC),
                List.of(GroupType.CONSUMER),
                List.of(GroupType.CLASSIC, GroupType.CONSUMER));
        List<GroupMember> members = IntStream.range(0, dice.between(2, 4))
                .mapToObj(number -> new GroupMember(dice.fork(), dice.among(types), "m" + number))
                .toList();
        Coordinator coordinator = new Coordinator(dice.fork());
        actions.always(60, line -> dice.among(members).act(line, progress()))
                .always(8, coordinator::assign)
                .often(2, coordinator::expire)
                .often(1, line -> line.call(new DeleteGroup(dice.among(ModelGroups.NAMES))))
                .often(1, line -> line.call(new DeleteOffsets(dice.among(ModelGroups.NAMES), List.of(partition()))));
    }

    private void write(Line line) {
        if (line.mayWrite()) {
            dice.among(writers).act(line, progress());
        }
    }

    private void writeUnnumbered(Line line) {
        if (line.mayWrite()) {
            Append plain = batches.create(partition(), null, history.timeMillis());
            line.call(
                    dice.oneIn(3) ? batches.conditional(plain, history.streams().end(plain.partition())) : plain);
        }
    }

    private void truncate(Line line) {
        PartitionRef partition = partition();
        line.call(new Truncate(
                partition, dice.between(-1, (int) history.streams().end(partition) + 1)));
    }

    private void administer(Line line) {
        StreamRef stream = partition().stream();
        switch (dice.below(4)) {
            case 0 -> line.call(new GrowStream(stream, partitions + 1, dice.oneIn(5)));
            case 1 -> {
                line.call(new DeleteStream(stream));
                create(line, stream.name());
            }
            default ->
                line.call(new ConfigureStream(
                        stream, dice.flip(), List.of("retention.bytes"), settings(), dice.oneIn(5)));
        }
    }

    private void create(Line line, String name) {
        line.call(new CreateStream(name, partitions, settings(), false));
    }

    private CommitOffsets.Item progress() {
        return new CommitOffsets.Item(partition(), new Offset(++lastPosition, 0, ""));
    }

    private PartitionRef partition() {
        return new PartitionRef(
                StreamRef.named(dice.among(STREAMS)), dice.oneIn(50) ? partitions : dice.below(partitions));
    }

    private SortedMap<String, String> settings() {
        SortedMap<String, String> settings = new TreeMap<>();
        sometimes(settings, "retention.ms", "500", "5000");
        sometimes(settings, "retention.bytes", "1000", "10000");
        sometimes(settings, "segment.bytes", "1", "1000");
        sometimes(settings, "message.timestamp.type", "LogAppendTime");
        sometimes(settings, "max.message.bytes", "5000");
        if (compacts) {
            settings.put(
                    "cleanup.policy", dice.pick("compact", "compact", "compact,delete", "compact,delete", "delete"));
            settings.put(dice.pick("segment.ms", "max.compaction.lag.ms"), dice.pick("1", "100"));
            sometimes(settings, "min.compaction.lag.ms", "200");
            sometimes(settings, "min.cleanable.dirty.ratio", "0", "0.9");
            sometimes(settings, "delete.retention.ms", "0", "500");
        }
        return settings;
    }

    private void sometimes(Map<String, String> settings, String name, String... values) {
        if (dice.oneIn(3)) {
            settings.put(name, dice.pick(values));
        }
    }
}
