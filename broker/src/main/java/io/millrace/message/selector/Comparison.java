package io.millrace.message.selector;

/** Numbers have an order, text and booleans are only equal or not, and any comparison of unlike types is false. */
enum Comparison {
    EQUAL("="),
    UNEQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">=");

    final String sign;

    Comparison(String sign) {
        this.sign = sign;
    }

    boolean needsOrder() {
        return this != EQUAL && this != UNEQUAL;
    }

    boolean holds(Object left, Object right) {
        if (left instanceof Long first && right instanceof Long second) {
            return holds(Long.compare(first, second), 0);
        }
        if (left instanceof Number first && right instanceof Number second) {
            return holds(first.doubleValue(), second.doubleValue());
        }
        boolean alike = (left instanceof String && right instanceof String)
                || (left instanceof Boolean && right instanceof Boolean);
        return alike && !needsOrder() && left.equals(right) == (this == EQUAL);
    }

    private boolean holds(double left, double right) {
        return switch (this) {
            case EQUAL -> left == right;
            case UNEQUAL -> left != right;
            case LESS -> left < right;
            case AT_MOST -> left <= right;
            case GREATER -> left > right;
            case AT_LEAST -> left >= right;
        };
    }
}
