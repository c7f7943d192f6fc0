package io.millrace.message.selector;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Whole numbers stay exact for as long as they fit 64 bits, and nothing wraps around. */
enum Arithmetic {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    final String sign;

    Arithmetic(String sign) {
        this.sign = sign;
    }

    static Number narrow(BigInteger number) {
        if (number.bitLength() < Long.SIZE) {
            return number.longValue();
        }
        return number.doubleValue();
    }

    /** Null for a division by zero. */
    @Nullable
    Number apply(Number left, Number right) {
        if ((this == DIVIDE || this == REMAINDER) && right.doubleValue() == 0) {
            return null;
        }
        if (left instanceof Long first && right instanceof Long second && (this != DIVIDE || first % second == 0)) {
            return narrow(exactly(BigInteger.valueOf(first), BigInteger.valueOf(second)));
        }
        return roughly(left.doubleValue(), right.doubleValue());
    }

    private BigInteger exactly(BigInteger left, BigInteger right) {
        return switch (this) {
            case ADD -> left.add(right);
            case SUBTRACT -> left.subtract(right);
            case MULTIPLY -> left.multiply(right);
            case DIVIDE -> left.divide(right);
            case REMAINDER -> left.remainder(right);
        };
    }

    private double roughly(double left, double right) {
        return switch (this) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case REMAINDER -> left % right;
        };
    }
}
