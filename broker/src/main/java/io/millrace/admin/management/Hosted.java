package io.millrace.admin.management;

import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.HostCatalog;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Something with the name of its virtual host. */
record Hosted<T>(String host, T value) {
    static <T> Comparator<Hosted<T>> order(Comparator<T> withinHost) {
        return Comparator.<Hosted<T>, String>comparing(Hosted::host).thenComparing(Hosted::value, withinHost);
    }

    /** Empty if it, or its virtual host, has gone. */
    <V> List<V> lookUp(Catalog catalog, BiFunction<HostCatalog, T, @Nullable V> question) {
        HostCatalog found = catalog.host(host);
        V answer = found == null ? null : question.apply(found, value);
        return answer == null ? List.of() : List.of(answer);
    }
}
