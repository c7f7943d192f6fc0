package io.millrace.engine.routing;

import io.millrace.codec.Decoder;
import io.millrace.codec.Encoder;
import io.millrace.engine.command.SetBinding;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Restored;
import io.millrace.engine.core.Stored;
import io.millrace.engine.view.BindingView;
import io.millrace.message.Fields;
import io.millrace.message.selector.Selector;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import org.jspecify.annotations.Nullable;

final class Binding extends Persistent implements BindingView {
    /** What tells one binding from another. The arguments are in canonical form. */
    record Identity(long source, long destination, String key, Fields arguments) {}

    private final Exchange source;
    private final Destination destination;
    private final String key;
    private final Fields arguments;
    private final @Nullable Selector selector;

    Binding(Store store, Exchange source, Destination destination, String key, Fields arguments) {
        super(store);
        this.source = source;
        this.destination = destination;
        this.key = key;
        this.arguments = arguments;
        this.selector = new Arguments(arguments, "a binding").selector();
    }

    Binding(Store store, Saved saved, Restored restored) {
        super(store, saved);
        Decoder in = saved.state();
        this.source = restored.get(Exchange.class, in.number());
        this.destination = restored.get(Destination.class, in.number());
        this.key = in.text();
        this.arguments = Fields.read(in);
        this.selector = new Arguments(arguments, "a binding").selector();
    }

    Exchange source() {
        return source;
    }

    Destination destination() {
        return destination;
    }

    String key() {
        return key;
    }

    Fields arguments() {
        return arguments;
    }

    @Nullable
    Selector selector() {
        return selector;
    }

    @Override
    public SetBinding declaration() {
        return new SetBinding(true, source.name(), destination.name(), destination instanceof Exchange, key, arguments);
    }

    Identity identity() {
        return new Identity(source.id(), destination.id(), key, arguments.canonical());
    }

    void delete() {
        markDeleted();
    }

    @Override
    protected int kind() {
        return Stored.BINDING;
    }

    @Override
    protected void write(Encoder out) {
        arguments.write(out.number(source.id()).number(destination.id()).text(key));
    }
}
