package io.millrace.engine.core;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.codec.Mixer;
import io.millrace.engine.command.group.GroupRules;
import io.millrace.engine.command.stream.StreamRules;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;

/** The engine's few global values. */
public final class Progress extends Persistent {
    private int featureLevel = 1;
    private long timeMillis;
    private long digest;
    private long lastTurn;
    private long leaseTimeoutMillis;
    private long maxLeases;
    private long identity;
    private long nextProducerId;
    private StreamRules streamRules = StreamRules.STANDARD;
    private GroupRules groupRules = GroupRules.STANDARD;

    Progress(Store store) {
        super(store);
    }

    Progress(Store store, Saved saved) {
        super(store, saved);
        Decoder in = saved.state();
        featureLevel = in.count();
        timeMillis = in.number();
        digest = in.number();
        lastTurn = in.number();
        leaseTimeoutMillis = in.number();
        maxLeases = in.number();
        identity = in.number();
        nextProducerId = in.number();
        streamRules = StreamRules.read(in);
        groupRules = GroupRules.read(in);
    }

    /** Selects the behaviour of commands, so that an old journal replays as it first ran. It never falls. */
    public int featureLevel() {
        return featureLevel;
    }

    public void raiseFeatureLevel(int level) {
        touch();
        featureLevel = Math.max(featureLevel, level);
    }

    public long digest() {
        return digest;
    }

    /** A number higher than any before, for taking turns. */
    public long nextTurn() {
        touch();
        return ++lastTurn;
    }

    public long leaseTimeoutMillis() {
        return leaseTimeoutMillis;
    }

    public void setLeaseTimeoutMillis(long millis) {
        touch();
        leaseTimeoutMillis = millis;
    }

    public long maxLeases() {
        return maxLeases;
    }

    public void setMaxLeases(long count) {
        touch();
        maxLeases = count;
    }

    /** A positive number that tells these data from those of any other cluster; 0 until a node has registered. */
    public long identity() {
        return identity;
    }

    /** Only the first call counts. */
    public void drawIdentity(long chance) {
        if (identity == 0) {
            touch();
            identity = Mixer.mix(Mixer.mix(chance) + timeMillis) >>> 1 | 1;
        }
    }

    public long nextProducerId() {
        touch();
        return nextProducerId++;
    }

    public StreamRules streamRules() {
        return streamRules;
    }

    public void setStreamRules(StreamRules rules) {
        touch();
        streamRules = rules;
    }

    public GroupRules groupRules() {
        return groupRules;
    }

    public void setGroupRules(GroupRules rules) {
        touch();
        groupRules = rules;
    }

    long timeMillis() {
        return timeMillis;
    }

    void advanceTo(long millis) {
        touch();
        timeMillis = Math.max(timeMillis, millis);
    }

    void digest(long value) {
        touch();
        digest = (Long.rotateLeft(digest, 23) ^ value) * 0x9E3779B97F4A7C15L;
    }

    @Override
    protected int kind() {
        return Stored.PROGRESS;
    }

    @Override
    protected void write(Encoder out) {
        out.number(featureLevel)
                .number(timeMillis)
                .number(digest)
                .number(lastTurn)
                .number(leaseTimeoutMillis)
                .number(maxLeases)
                .number(identity)
                .number(nextProducerId);
        streamRules.write(out);
        groupRules.write(out);
    }
}
