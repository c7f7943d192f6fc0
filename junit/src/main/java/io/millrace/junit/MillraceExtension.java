package io.millrace.junit;

import io.millrace.embedded.Millrace;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Starts a broker when a parameter first asks for it, and closes it with the test or class that asked. */
final class MillraceExtension implements ParameterResolver, AfterEachCallback, AfterAllCallback {
    private static final ExtensionContext.Namespace BROKERS = ExtensionContext.Namespace.create(Millrace.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Millrace.class;
    }

    /** A store shows what the stores around it hold. So the key is the list of annotated places that apply here. */
    @Override
    public Millrace resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getStore(BROKERS)
                .getOrComputeIfAbsent(annotated(context), places -> Millrace.start(settings(places)), Millrace.class);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        closeOwn(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        closeOwn(context);
    }

    /** JUnit closes what a store holds only from 5.13 on. */
    private static void closeOwn(ExtensionContext context) {
        Millrace broker = context.getStore(BROKERS).remove(annotated(context), Millrace.class);
        if (broker != null) {
            broker.close();
        }
    }

    /** From the outermost class to the method. */
    private static List<AnnotatedElement> annotated(ExtensionContext context) {
        List<AnnotatedElement> places = new ArrayList<>();
        context.getParent().ifPresent(parent -> places.addAll(annotated(parent)));
        context.getElement().filter(place -> annotation(place).isPresent()).ifPresent(places::add);
        return places;
    }

    private static Map<String, String> settings(List<AnnotatedElement> places) {
        Map<String, String> settings = new HashMap<>();
        places.stream()
                .flatMap(place -> Stream.of(annotation(place).orElseThrow().settings()))
                .forEach(setting -> {
                    String[] parts = setting.split("=", 2);
                    if (parts.length < 2) {
                        throw new ExtensionConfigurationException(
                                "the setting '" + setting + "' of @WithMillrace must be written as key=value");
                    }
                    settings.put(parts[0].strip(), parts[1]);
                });
        return settings;
    }

    private static Optional<WithMillrace> annotation(AnnotatedElement place) {
        return AnnotationSupport.findAnnotation(place, WithMillrace.class);
    }
}
