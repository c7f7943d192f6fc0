package io.millrace;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Collection;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Timer;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ArchitectureTest {
    private final JavaClasses product = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.millrace");

    /** Only {@code server} may use everything. */
    @ParameterizedTest
    @CsvSource({
        "codec, codec",
        "message, codec",
        "store, codec message",
        "engine, codec message store",
        "net, net",
        "tls, codec",
        "journal, net tls codec message store",
        "node, codec message store engine journal",
        "protocol, net tls codec message node engine.command engine.effect engine.view",
        "admin, tls codec message store.activity node journal.peer engine.command engine.effect engine.view",
        "backup, codec store journal",
        "federation, net tls codec message node admin protocol.amqp091 protocol.shared engine.command engine.view",
        "cli, backup tls codec admin store.activity node journal.peer engine.command",
        "bench, tls codec"
    })
    void aPackageUsesOnlyThoseBelowIt(String name, String below) {
        String[] allowed = Pattern.compile(" ")
                .splitAsStream(name + " " + below)
                .map(each -> "io.millrace." + each + "..")
                .toArray(String[]::new);

        noClasses()
                .that()
                .resideInAPackage("io.millrace." + name + "..")
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage("io.millrace..").and(DescribedPredicate.not(resideInAnyPackage(allowed))))
                .check(product);
    }

    @Test
    void noProtocolKnowsAnother() {
        slices().matching("io.millrace.protocol.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(DescribedPredicate.alwaysTrue(), resideInAnyPackage("..protocol.shared"))
                .check(product);
    }

    @Test
    void theEngineHasNoClockThreadSocketOrRandomSource() {
        noClasses()
                .that()
                .resideInAPackage("io.millrace.engine..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "java.time..",
                                "java.util.concurrent..",
                                "java.net..",
                                "java.nio.channels..",
                                "java.nio.file..",
                                "java.security..",
                                "io.netty..")
                        .or(assignableTo(RandomGenerator.class))
                        .or(JavaClass.Predicates.belongToAnyOf(
                                System.class,
                                Runtime.class,
                                Thread.class,
                                ThreadLocal.class,
                                UUID.class,
                                Date.class,
                                Timer.class,
                                IdentityHashMap.class)))
                .orShould()
                .callMethod(Math.class, "random")
                .check(product);
    }

    @Test
    void noStateIsStatic() {
        fields().that()
                .areStatic()
                .and()
                .doNotHaveModifier(JavaModifier.SYNTHETIC)
                .should()
                .beFinal()
                .check(product);

        // A constant table is an array, or an immutable collection under its interface.
        DescribedPredicate<JavaClass> changeable = assignableTo(Collection.class)
                .or(assignableTo(Map.class))
                .and(DescribedPredicate.not(JavaClass.Predicates.INTERFACES))
                .or(resideInAnyPackage("java.util.concurrent.."))
                .or(assignableTo(ThreadLocal.class))
                .or(assignableTo(RandomGenerator.class));
        noFields().that().areStatic().should().haveRawType(changeable).check(product);
    }
}
