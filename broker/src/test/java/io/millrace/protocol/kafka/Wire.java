package io.millrace.protocol.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsPartition;
import org.apache.kafka.common.message.ListOffsetsRequestData.ListOffsetsTopic;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.MessageUtil;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.ResponseHeader;
import org.apache.kafka.common.utils.Utils;

/** Requests and responses as bytes, for tests that cannot use a real client. */
final class Wire {
    static final int CORRELATION_ID = 4711;

    private Wire() {}

    static byte[] frame(ApiMessage request, int version) {
        return frame(ApiKeys.forId(request.apiKey()), version, body(request, version));
    }

    static byte[] body(ApiMessage request, int version) {
        return Utils.toArray(
                MessageUtil.toByteBufferAccessor(request, (short) version).buffer());
    }

    static byte[] frame(ApiKeys api, int version, byte[] body) {
        RequestHeader header = new RequestHeader(api, (short) version, "raw", CORRELATION_ID);
        return sized(concat(body(header.data(), header.headerVersion()), body));
    }

    static byte[] sized(byte[] request) {
        return ByteBuffer.allocate(Integer.BYTES + request.length)
                .putInt(request.length)
                .put(request)
                .array();
    }

    static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    /** Every byte must belong to a field of that version. */
    static AbstractResponse response(ApiKeys api, int version, byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        assertThat(ResponseHeader.parse(in, api.responseHeaderVersion((short) version))
                        .correlationId())
                .isEqualTo(CORRELATION_ID);
        AbstractResponse response = AbstractResponse.parseResponse(api, new ByteBufferAccessor(in), (short) version);
        assertThat(in.remaining()).as("bytes left over").isZero();
        return response;
    }

    /** It creates the topics. */
    static MetadataRequestData metadata(String... topics) {
        return new MetadataRequestData()
                .setTopics(Arrays.stream(topics)
                        .map(name -> new MetadataRequestTopic().setName(name))
                        .toList());
    }

    static ProduceRequestData produce(String topic, byte[] batch) {
        TopicProduceData data = new TopicProduceData().setName(topic);
        data.partitionData()
                .add(new PartitionProduceData().setRecords(MemoryRecords.readableRecords(ByteBuffer.wrap(batch))));
        ProduceRequestData request = new ProduceRequestData().setAcks((short) -1);
        request.topicData().add(data);
        return request;
    }

    static FetchRequestData fetch(String topic, long offset) {
        FetchPartition partition = new FetchPartition().setFetchOffset(offset).setPartitionMaxBytes(1 << 20);
        return new FetchRequestData()
                .setMinBytes(1)
                .setTopics(List.of(new FetchTopic().setTopic(topic).setPartitions(List.of(partition))));
    }

    static ListOffsetsRequestData listOffsets(String topic, long... timestamps) {
        List<ListOffsetsPartition> partitions = Arrays.stream(timestamps)
                .mapToObj(time -> new ListOffsetsPartition().setTimestamp(time))
                .toList();
        return new ListOffsetsRequestData()
                .setReplicaId(-1)
                .setTopics(List.of(new ListOffsetsTopic().setName(topic).setPartitions(partitions)));
    }

    static byte[] batch(String... values) {
        return batch(Compression.NONE, values);
    }

    static byte[] batch(Compression compression, String... values) {
        return Utils.toArray(
                MemoryRecords.withRecords(compression, records(values)).buffer());
    }

    static byte[] numberedBatch(long producerId, int epoch, int first, boolean transactional, String... values) {
        return Utils.toArray(MemoryRecords.withRecords(
                        RecordBatch.MAGIC_VALUE_V2,
                        0,
                        Compression.NONE,
                        TimestampType.CREATE_TIME,
                        producerId,
                        (short) epoch,
                        first,
                        0,
                        transactional,
                        records(values))
                .buffer());
    }

    private static SimpleRecord[] records(String... values) {
        return Arrays.stream(values)
                .map(value -> new SimpleRecord(1_000, value.getBytes(UTF_8)))
                .toArray(SimpleRecord[]::new);
    }
}
