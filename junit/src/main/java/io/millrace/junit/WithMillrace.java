package io.millrace.junit;

import io.millrace.embedded.Millrace;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives a running, empty broker to each parameter of type {@link Millrace}.
 *
 * <p>A test has a broker of its own, which its {@code @BeforeEach} and {@code @AfterEach} methods share. If a constructor
 * or a {@code @BeforeAll} method takes one, the class's tests share that, but for those with this annotation of their own.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(MillraceExtension.class)
public @interface WithMillrace {
    /** The broker's settings, each as {@code key=value}. Those of a method or nested class add to those around it. */
    String[] settings() default {};
}
