package io.millrace.federation;

import io.millrace.engine.view.Catalog;
import io.millrace.engine.view.Duty;
import io.millrace.engine.view.Parameter;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The links that are set up, and who runs them, as one node's replica had it at one moment. */
record Survey(List<Parameter> links, SortedMap<String, Duty> duties) {
    static final String COMPONENT = "shovel";

    static Survey of(Catalog catalog) {
        return new Survey(catalog.parameters(COMPONENT), catalog.duties());
    }

    /** The length keeps two links apart whatever their names hold. */
    static String dutyName(Parameter link) {
        return COMPONENT + " " + link.virtualHost().length() + " " + link.virtualHost() + " " + link.name();
    }

    @Nullable
    Duty dutyOf(Parameter link) {
        return duties.get(dutyName(link));
    }
}
