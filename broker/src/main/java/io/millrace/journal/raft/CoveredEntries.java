package io.millrace.journal.raft;

import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import io.millrace.journal.Manifest;
import java.util.List;

/**
 * A follower whose answers were lost may have freed entries that the leader still thinks it lacks. JRaft would call that a
 * mismatch, and the leader would go further back for ever. But a manifest covers only what is committed, which any leader has.
 */
final class CoveredEntries {
    private CoveredEntries() {}

    /** The same request, without what the manifest covers. */
    static AppendEntriesRequest skip(AppendEntriesRequest request, Manifest manifest) {
        long covered = manifest.index() - request.getPrevLogIndex();
        if (covered <= 0) {
            return request;
        }
        AppendEntriesRequest.Builder rest = request.toBuilder().clearEntries().clearData();
        if (covered >= request.getEntriesCount()) {
            // Every log matches at index 0, so this leaves only the check of the term.
            return rest.setPrevLogIndex(0).setPrevLogTerm(0).build();
        }
        List<EntryMeta> entries = request.getEntriesList();
        long coveredBytes =
                entries.stream().limit(covered).mapToLong(EntryMeta::getDataLen).sum();
        return rest.setPrevLogIndex(manifest.index())
                .setPrevLogTerm(manifest.term())
                .addAllEntries(entries.subList((int) covered, entries.size()))
                .setData(request.getData().substring((int) coveredBytes))
                .build();
    }
}
