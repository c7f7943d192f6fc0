package io.millrace.protocol.kafka.share;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.server.TestServer;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ShareAcknowledgeRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData;
import org.apache.kafka.common.message.ShareFetchRequestData.AcknowledgementBatch;
import org.apache.kafka.common.message.ShareFetchRequestData.FetchPartition;
import org.apache.kafka.common.message.ShareFetchRequestData.FetchTopic;
import org.apache.kafka.common.message.ShareFetchResponseData;
import org.apache.kafka.common.message.ShareFetchResponseData.PartitionData;
import org.apache.kafka.common.message.ShareGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ShareGroupHeartbeatResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the Java client never sends, or does not show. */
class ShareRequestsTest extends ShareFixture {
    private static final byte GAP = 0;
    private static final byte ACCEPT = 1;
    private static final byte RELEASE = 2;
    private static final byte RENEW = 4;
    private static final byte RECORD_LIMIT = 1;
    private static final int FOR_EVER = 600_000;

    @ParameterizedTest
    @ValueSource(shorts = {1, 2})
    void eachOffsetMayHaveItsOwnAcknowledgement(short version) throws Exception {
        produce(numbers(4));
        Member member = new Member(version);

        assertThat(member.acquire(member.fetch().setMaxRecords(1))).containsExactly("0-3#1");

        assertThat(member.acquire(member.fetch(batch(0, 3, GAP, RELEASE, RELEASE, ACCEPT))))
                .containsExactly("1-2#2");
    }

    @Test
    void theLimitsOnRecordsBytesAndLocksHold() throws Exception {
        configure("share.partition.max.record.locks", "100");
        for (int batch = 0; batch < 3; batch++) {
            produce(numbers(40));
        }
        Member member = new Member();

        assertThat(member.acquire(member.fetch().setMaxRecords(5).setShareAcquireMode(RECORD_LIMIT)))
                .containsExactly("0-4#1");
        assertThat(member.acquire(member.fetch().setMaxBytes(1))).containsExactly("5-39#1");
        assertThat(member.acquire(member.fetch())).containsExactly("40-99#1");
        assertThat(member.acquire(member.fetch())).isEmpty();
        assertThat(member.acquire(member.fetch(batch(50, 52, ACCEPT)))).containsExactly("100-102#1");
    }

    @Test
    void aGroupStartsAtTheEndUnlessToldOtherwiseAndAWaitingFetchEndsWithTheNextRecord() throws Exception {
        group = fresh("workers");
        produce(List.of("before"));
        Member member = new Member();
        assertThat(member.acquire(member.fetch())).isEmpty();

        member.send(member.fetch().setMaxWaitMs(FOR_EVER));
        produce(List.of("after"));

        assertThat(acquired(member.receive())).containsExactly("1-1#1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"connection", "session", "membership"})
    void aMembersRecordsGoToTheNextWhenItEndsIts(String what) throws Exception {
        produce(numbers(2));
        Member first = new Member();
        Member second = new Member();
        assertThat(first.acquire(first.fetch())).containsExactly("0-1#1");
        second.send(second.fetch().setMaxWaitMs(FOR_EVER));

        switch (what) {
            case "connection" -> first.socket.close();
            case "session" ->
                first.exchange(new ShareAcknowledgeRequestData()
                        .setGroupId(group)
                        .setMemberId(first.id)
                        .setShareSessionEpoch(-1));
            default -> first.beat(-1);
        }

        assertThat(acquired(second.receive())).containsExactly("0-1#2");
    }

    @Test
    void anAcknowledgementThatIsWrongInPartChangesNothing() throws Exception {
        configure("share.renew.acknowledge.enable", "false");
        produce(numbers(4));
        Member owner = new Member();
        Member other = new Member();
        owner.acquire(owner.fetch());
        other.acquire(other.fetch());

        assertThat(other.acknowledge(other.fetch(batch(0, 0, ACCEPT)))).isEqualTo(Errors.INVALID_RECORD_STATE);
        assertThat(owner.acknowledge(owner.fetch(batch(0, 0, ACCEPT), batch(3, 4, ACCEPT))))
                .isEqualTo(Errors.INVALID_RECORD_STATE);
        assertThat(owner.acknowledge(owner.fetch(batch(0, 3, RENEW))
                        .setIsRenewAck(true)
                        .setMaxRecords(0)
                        .setMaxBytes(0)))
                .isEqualTo(Errors.INVALID_RECORD_STATE);
        for (AcknowledgementBatch wrong : List.of(
                batch(0, 1, ACCEPT),
                batch(2, 1, ACCEPT),
                batch(1, 3, ACCEPT, ACCEPT),
                batch(1, 1),
                batch(1, 1, (byte) 5),
                batch(1, 1, RENEW),
                batch(1, Long.MAX_VALUE, ACCEPT))) {
            assertThat(owner.acknowledge(owner.fetch(batch(0, 0, ACCEPT), wrong)))
                    .as("%s", wrong)
                    .isEqualTo(Errors.INVALID_REQUEST);
        }

        assertThat(progress()).isEqualTo("start 0, lag 4");
    }

    @Test
    void aLockThatRunsOutPassesTheRecordOnAndTheLateAcknowledgementFails() throws Exception {
        configure("share.record.lock.duration.ms", "1000");
        produce(List.of("job"));
        Member slow = new Member();
        assertThat(slow.acquire(slow.fetch())).containsExactly("0-0#1");
        configure("share.record.lock.duration.ms", "60000");

        assertThat(describe(next(worker()))).containsExactly("job#2");

        assertThat(slow.acknowledge(slow.fetch(batch(0, 0, ACCEPT)))).isEqualTo(Errors.INVALID_RECORD_STATE);
    }

    @Test
    void aRecordGoesOutAloneForTheLastTime() throws Exception {
        configure("share.delivery.count.limit", "3");
        produce(numbers(2));
        Member member = new Member();
        member.acquire(member.fetch());

        assertThat(member.acquire(member.fetch(batch(0, 1, RELEASE)))).containsExactly("0-1#2");
        assertThat(member.acquire(member.fetch(batch(0, 1, RELEASE)))).containsExactly("0-0#3");
        assertThat(member.acquire(member.fetch(batch(0, 0, RELEASE)))).containsExactly("1-1#3");
    }

    @Test
    void aRestartKeepsWhatWasSettledAndCostsNoRecordItsLastChance() throws Exception {
        configure("share.delivery.count.limit", "2");
        produce(List.of("a", "b", "c", "d"));
        Member member = new Member();
        member.acquire(member.fetch());
        assertThat(member.acquire(member.fetch(batch(0, 3, ACCEPT, RELEASE, ACCEPT, RELEASE))))
                .containsExactly("1-1#2", "3-3#2");
        admin.close();

        server.restart();

        assertThat(describe(next(worker()))).containsExactly("b#3", "d#3");
    }

    @Test
    void aSessionTakesItsRequestsInTurn() throws Exception {
        Member member = new Member();

        assertThat(member.errorOf(member.fetch(batch(0, 0, ACCEPT)))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(member.errorOf(member.fetch().setShareSessionEpoch(1))).isEqualTo(Errors.SHARE_SESSION_NOT_FOUND);
        assertThat(member.errorOf(member.fetch().setShareSessionEpoch(0))).isEqualTo(Errors.NONE);
        assertThat(member.errorOf(member.fetch().setShareSessionEpoch(2)))
                .isEqualTo(Errors.INVALID_SHARE_SESSION_EPOCH);
        assertThat(member.errorOf(member.fetch().setShareSessionEpoch(1))).isEqualTo(Errors.NONE);
        assertThat(member.errorOf(member.fetch().setShareSessionEpoch(-1))).isEqualTo(Errors.NONE);
        assertThat(member.errorOf(member.fetch().setShareSessionEpoch(2))).isEqualTo(Errors.SHARE_SESSION_NOT_FOUND);
    }

    @Test
    void aTopicThatIsDeletedEndsTheWait() throws Exception {
        Member member = new Member();
        member.send(member.fetch().setMaxWaitMs(FOR_EVER));

        admin.deleteTopics(List.of(topic)).all().get();

        assertThat(only(member.receive()).errorCode()).isEqualTo(Errors.UNKNOWN_TOPIC_ID.code());
    }

    private static AcknowledgementBatch batch(long first, long last, Byte... types) {
        return new AcknowledgementBatch()
                .setFirstOffset(first)
                .setLastOffset(last)
                .setAcknowledgeTypes(List.of(types));
    }

    private static PartitionData only(ApiMessage response) {
        return ((ShareFetchResponseData) response)
                .responses()
                .iterator()
                .next()
                .partitions()
                .get(0);
    }

    private static List<String> acquired(ApiMessage response) {
        PartitionData data = only(response);
        assertThat(data.errorCode()).isZero();
        assertThat(data.acknowledgeErrorCode()).isZero();
        List<Long> sent = new ArrayList<>();
        ((MemoryRecords) data.records()).records().forEach(record -> sent.add(record.offset()));
        data.acquiredRecords().forEach(range -> assertThat(sent).contains(range.firstOffset(), range.lastOffset()));
        return data.acquiredRecords().stream()
                .map(range -> range.firstOffset() + "-" + range.lastOffset() + "#" + range.deliveryCount())
                .toList();
    }

    /** One that has joined, on a connection of its own. */
    private final class Member {
        private final String id = Uuid.randomUuid().toString();
        private final Socket socket = closedLater(new Socket(TestServer.address(), server.kafkaPort()));
        private final short fetchVersion;
        private final Uuid topicId;
        private RequestHeader header;
        private int epoch;

        Member() throws IOException {
            this(ApiKeys.SHARE_FETCH.latestVersion());
        }

        Member(short fetchVersion) throws IOException {
            this.fetchVersion = fetchVersion;
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.setTcpNoDelay(true);
            this.topicId = beat(0).assignment().topicPartitions().get(0).topicId();
        }

        ShareGroupHeartbeatResponseData beat(int memberEpoch) throws IOException {
            return (ShareGroupHeartbeatResponseData) exchange(new ShareGroupHeartbeatRequestData()
                    .setGroupId(group)
                    .setMemberId(id)
                    .setMemberEpoch(memberEpoch)
                    .setSubscribedTopicNames(List.of(topic)));
        }

        /** The session's next request. It does not wait. */
        ShareFetchRequestData fetch(AcknowledgementBatch... acknowledgements) {
            FetchTopic wanted = new FetchTopic().setTopicId(topicId);
            wanted.partitions().add(new FetchPartition().setAcknowledgementBatches(List.of(acknowledgements)));
            ShareFetchRequestData request = new ShareFetchRequestData()
                    .setGroupId(group)
                    .setMemberId(id)
                    .setShareSessionEpoch(epoch++)
                    .setMaxRecords(500);
            request.topics().add(wanted);
            return request;
        }

        List<String> acquire(ShareFetchRequestData request) throws IOException {
            return acquired(exchange(request));
        }

        Errors acknowledge(ShareFetchRequestData request) throws IOException {
            return Errors.forCode(only(exchange(request)).acknowledgeErrorCode());
        }

        Errors errorOf(ShareFetchRequestData request) throws IOException {
            return Errors.forCode(((ShareFetchResponseData) exchange(request)).errorCode());
        }

        ApiMessage exchange(ApiMessage request) throws IOException {
            send(request);
            return receive();
        }

        void send(ApiMessage request) throws IOException {
            ApiKeys key = ApiKeys.forId(request.apiKey());
            short version = key == ApiKeys.SHARE_FETCH ? fetchVersion : key.latestVersion();
            header = new RequestHeader(key, version, "test", 1);
            byte[] bytes =
                    Utils.toArray(RequestUtils.serialize(header.data(), header.headerVersion(), request, version));
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(Integer.BYTES + bytes.length)
                            .putInt(bytes.length)
                            .put(bytes)
                            .array());
        }

        ApiMessage receive() throws IOException {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            return AbstractResponse.parseResponse(ByteBuffer.wrap(in.readNBytes(in.readInt())), header)
                    .data();
        }
    }
}
