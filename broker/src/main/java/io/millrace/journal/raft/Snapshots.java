package io.millrace.journal.raft;

import static java.util.Objects.requireNonNull;

import com.alipay.sofa.jraft.entity.RaftOutter.SnapshotMeta;
import com.alipay.sofa.jraft.option.SnapshotCopierOptions;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import com.alipay.sofa.jraft.storage.SnapshotThrottle;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotCopier;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import com.google.protobuf.Message;
import io.millrace.journal.Manifest;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** JRaft's snapshots, which are manifests without files. So there is nothing to write, and nothing to copy. */
final class Snapshots implements SnapshotStorage {
    private static final String URI = "manifest";

    private final Map<Long, Manifest> installed = new ConcurrentHashMap<>();
    private volatile Manifest latest;
    private volatile Manifest offered = Manifest.NONE;

    Snapshots(Manifest saved) {
        this.latest = saved;
    }

    /** Names the manifest that JRaft is about to copy from the leader. */
    void offer(Manifest manifest) {
        offered = manifest;
    }

    /** JRaft has taken this one, from our files or from the leader. */
    void onLoaded(Manifest manifest) {
        if (!manifest.equals(latest)) {
            installed.put(manifest.index(), manifest);
            latest = manifest;
        }
    }

    /** The log follows an installation later, on its own thread, and by then another may have come. */
    Manifest installedAt(long index) {
        return requireNonNull(installed.get(index));
    }

    void forgetBefore(long index) {
        installed.keySet().removeIf(earlier -> earlier < index);
    }

    @Override
    public @Nullable SnapshotReader open() {
        return latest.index() == 0 ? null : new Reader(latest);
    }

    @Override
    public SnapshotWriter create() {
        return new Writer();
    }

    @Override
    public SnapshotReader copyFrom(String uri, SnapshotCopierOptions options) {
        return new Reader(offered);
    }

    @Override
    public SnapshotCopier startToCopyFrom(String uri, SnapshotCopierOptions options) {
        return new Copier(copyFrom(uri, options));
    }

    @Override
    public boolean init(Void nothing) {
        return true;
    }

    @Override
    public boolean setFilterBeforeCopyRemote() {
        return true;
    }

    @Override
    public void setSnapshotThrottle(SnapshotThrottle throttle) {}

    @Override
    public void shutdown() {}

    private static final class Reader extends SnapshotReader {
        private final Manifest manifest;

        Reader(Manifest manifest) {
            this.manifest = manifest;
        }

        @Override
        public SnapshotMeta load() {
            return Translation.meta(manifest);
        }

        @Override
        public String generateURIForCopy() {
            return URI;
        }

        @Override
        public String getPath() {
            return URI;
        }

        @Override
        public Set<String> listFiles() {
            return Set.of();
        }

        @Override
        public @Nullable Message getFileMeta(String name) {
            return null;
        }

        @Override
        public boolean init(Void nothing) {
            return true;
        }

        @Override
        public void shutdown() {}

        @Override
        public void close() {}
    }

    private final class Writer extends SnapshotWriter {
        /** {@link Compaction} has made it durable by now. */
        @Override
        public boolean saveMeta(SnapshotMeta meta) {
            latest = Translation.manifest(meta);
            return true;
        }

        @Override
        public boolean addFile(String name, Message meta) {
            return false;
        }

        @Override
        public boolean removeFile(String name) {
            return false;
        }

        @Override
        public String getPath() {
            return URI;
        }

        @Override
        public Set<String> listFiles() {
            return Set.of();
        }

        @Override
        public @Nullable Message getFileMeta(String name) {
            return null;
        }

        @Override
        public boolean init(Void nothing) {
            return true;
        }

        @Override
        public void shutdown() {}

        @Override
        public void close(boolean keepDataOnError) {}

        @Override
        public void close() {}
    }

    private static final class Copier extends SnapshotCopier {
        private final SnapshotReader reader;

        Copier(SnapshotReader reader) {
            this.reader = reader;
        }

        @Override
        public SnapshotReader getReader() {
            return reader;
        }

        @Override
        public void start() {}

        @Override
        public void join() {}

        @Override
        public void cancel() {}

        @Override
        public void close() {}
    }
}
