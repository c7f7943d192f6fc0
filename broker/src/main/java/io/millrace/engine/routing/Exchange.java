package io.millrace.engine.routing;

import io.millrace.codec.Encoder;
import io.millrace.engine.command.DeclareExchange;
import io.millrace.engine.command.policy.Policy;
import io.millrace.engine.core.Arguments;
import io.millrace.engine.core.Stored;
import io.millrace.engine.meter.Meter;
import io.millrace.engine.policy.Governed;
import io.millrace.engine.view.Ruling;
import io.millrace.message.Envelope;
import io.millrace.store.Persistent;
import io.millrace.store.Saved;
import io.millrace.store.Store;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

public final class Exchange extends Persistent implements Destination, Governed {
    static final String ALTERNATE = "alternate-exchange";

    private final Router router;
    private final Meter meter;
    private final DeclareExchange declaration;
    private final BindingIndex index;
    private Ruling ruling = Ruling.NONE;
    private @Nullable String alternate;

    /** In the order of their creation. */
    private final Set<Binding> bindings = new LinkedHashSet<>();

    private @Nullable Tap tap;

    Exchange(Store store, Router router, DeclareExchange declaration) {
        super(store);
        this.router = router;
        this.meter = new Meter(router.hostMeter());
        this.declaration = declaration;
        this.index =
                BindingIndex.forType(declaration.type(), new Arguments(declaration.arguments(), declaration.name()));
        this.alternate = findAlternate();
    }

    Exchange(Store store, Saved saved, Router router, DeclareExchange declaration) {
        super(store, saved);
        this.router = router;
        this.meter = new Meter(router.hostMeter());
        this.declaration = declaration;
        this.index =
                BindingIndex.forType(declaration.type(), new Arguments(declaration.arguments(), declaration.name()));
        this.ruling = Ruling.read(saved.state());
        this.alternate = findAlternate();
    }

    Router router() {
        return router;
    }

    public Meter meter() {
        return meter;
    }

    public void setTap(Tap only) {
        tap = only;
    }

    public DeclareExchange declaration() {
        return declaration;
    }

    @Override
    public String name() {
        return declaration.name();
    }

    @Override
    public Policy.Scope scope() {
        return Policy.Scope.EXCHANGES;
    }

    @Override
    public Ruling ruling() {
        return ruling;
    }

    @Override
    public void obey(Ruling next) {
        touch();
        ruling = next;
        alternate = findAlternate();
    }

    @Nullable
    String alternate() {
        return alternate;
    }

    Set<Binding> bindings() {
        return bindings;
    }

    boolean delays() {
        return declaration.type().equals(DelayedTarget.TYPE);
    }

    void check(String key, Arguments arguments) {
        index.check(key, arguments);
        arguments.selector();
    }

    void add(Binding binding) {
        bindings.add(binding);
        index.add(binding);
    }

    void remove(Binding binding) {
        bindings.remove(binding);
        index.remove(binding);
    }

    void match(Envelope envelope, List<Destination> found) {
        index.match(envelope, new Matches(envelope, found));
        if (tap != null && tap.isOpen()) {
            found.add(tap);
        }
    }

    void delete() {
        markDeleted();
        if (tap != null) {
            tap.onExchangeDeleted();
        }
    }

    @Override
    protected int kind() {
        return Stored.EXCHANGE;
    }

    @Override
    protected void write(Encoder out) {
        declaration.write(out.number(router.hostId()));
        ruling.write(out);
    }

    private @Nullable String findAlternate() {
        return new Arguments(ruling.definition().withAll(declaration.arguments()), name()).name(ALTERNATE);
    }
}
