package io.millrace.journal.raft;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.sofa.jraft.entity.EnumOutter.EntryType;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.google.protobuf.ByteString;
import io.millrace.journal.Manifest;
import io.millrace.journal.Membership;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoveredEntriesTest {
    /** The entries 11 to 13. */
    private static final AppendEntriesRequest REQUEST = AppendEntriesRequest.newBuilder()
            .setGroupId("group")
            .setServerId("leader")
            .setPeerId("follower")
            .setTerm(7)
            .setCommittedIndex(13)
            .setPrevLogIndex(10)
            .setPrevLogTerm(5)
            .addEntries(entry(1))
            .addEntries(entry(2))
            .addEntries(entry(3))
            .setData(ByteString.copyFromUtf8("abbccc"))
            .build();

    @Test
    void aRequestThatFollowsTheManifestIsLeftAlone() {
        assertThat(CoveredEntries.skip(REQUEST, manifestAt(10))).isEqualTo(REQUEST);
    }

    @Test
    void oneThatReachesPastItGoesOnFromThere() {
        AppendEntriesRequest rest = CoveredEntries.skip(REQUEST, manifestAt(12));

        assertThat(rest.getPrevLogIndex()).isEqualTo(12);
        assertThat(rest.getPrevLogTerm()).isEqualTo(6);
        assertThat(rest.getEntriesList()).containsExactly(entry(3));
        assertThat(rest.getData().toStringUtf8()).isEqualTo("ccc");
    }

    @Test
    void oneThatItCoversMatchesAnyLogOfThatTerm() {
        AppendEntriesRequest rest = CoveredEntries.skip(REQUEST, manifestAt(13));

        assertThat(rest.getPrevLogIndex()).isZero();
        assertThat(rest.getPrevLogTerm()).isZero();
        assertThat(rest.getEntriesList()).isEmpty();
        assertThat(rest.getTerm()).isEqualTo(7);
    }

    private static EntryMeta entry(int bytes) {
        return EntryMeta.newBuilder()
                .setTerm(6)
                .setType(EntryType.ENTRY_TYPE_DATA)
                .setDataLen(bytes)
                .build();
    }

    private static Manifest manifestAt(long index) {
        return new Manifest(index, 6, new Membership(List.of(), List.of()));
    }
}
