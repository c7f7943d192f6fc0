package io.millrace.engine.effect;

public interface EffectSink {
    /** Called on the engine's thread, in order, for the clients of every node. */
    void emit(long client, Effect effect);
}
