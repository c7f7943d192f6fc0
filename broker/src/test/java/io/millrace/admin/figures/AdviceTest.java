package io.millrace.admin.figures;

import static io.millrace.admin.figures.SteppedShop.SERVICE_MILLIS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.millrace.admin.figures.Advice.Verdict;
import io.millrace.engine.view.QueueFigures;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AdviceTest {
    private static final int MESSAGES = 4_000;
    private static final Shop STEADY = new Shop(2, 0, 50, 1, 1, 4);

    static List<Shop> shops() {
        return Shop.ALL;
    }

    @ParameterizedTest
    @MethodSource("shops")
    void theAdviceIsWithinOneOfTheFewestThatMeetTheTarget(Shop shop) {
        long targetMillis = Math.round(shop.target() * SERVICE_MILLIS);
        QueueFigures figures = new SteppedShop(shop, shop.staff()).run(MESSAGES).figures();
        int advised = requireNonNull(advise(figures, targetMillis).consumersNeeded());

        assertThat(shop.utilizationPercent(shop.staff())).isBetween(50L, 90L);
        assertThat(requireNonNull(figures.service()).meanMillis()).isCloseTo(SERVICE_MILLIS, withinPercentage(10));
        assertThat(new SteppedShop(shop, advised + 1).run(MESSAGES).meanWaitMillis())
                .isLessThanOrEqualTo((double) targetMillis);
        assertThat(new SteppedShop(shop, advised - 2).run(MESSAGES).meanWaitMillis())
                .isGreaterThan((double) targetMillis);
    }

    @Test
    void erlangCHasItsKnownValues() {
        assertThat(QueueModel.erlangC(1, 0.8)).isCloseTo(0.8, within(1e-9));
        assertThat(QueueModel.erlangC(2, 1)).isCloseTo(1 / 3.0, within(1e-9));
        assertThat(QueueModel.erlangC(11, 10)).isCloseTo(0.6821, within(1e-4));
        // The limit of Halfin and Whitt, for one standard deviation of spare servers.
        assertThat(QueueModel.erlangC(1_001_000, 1_000_000)).isCloseTo(0.2234, within(1e-3));
    }

    @Test
    void timeInAPrefetchBufferCountsAsWaitAndNotAsService() {
        SteppedShop shop = new SteppedShop(STEADY, 4);
        shop.send(1_000);
        shop.work(15_000);
        QueueFigures figures = shop.figures();
        Advice advice = advise(figures, 1_000);

        assertThat(requireNonNull(figures.service()).meanMillis()).isEqualTo(SERVICE_MILLIS);
        assertThat(requireNonNull(figures.waiting()).meanMillis()).isEqualTo(shop.meanWaitMillis());
        assertThat(figures.oldestMillis()).isEqualTo(15_000);
        assertThat(QueueReport.of("/", figures).utilization()).isCloseTo(1, within(1e-6));
        assertThat(advice.backlog()).isEqualTo(396);
        assertThat(advice.drainMillis()).isEqualTo(9_900);
        assertThat(Advisor.advise(figures, 1_000, 2_000).consumersNeeded()).isEqualTo(20);
    }

    @Test
    void itSaysWhenTheDataAreTooThin() {
        SteppedShop shop = new SteppedShop(STEADY, 4);
        assertThat(advise(shop.figures(), 1_000).verdict()).isEqualTo(Verdict.IDLE);

        Advice fewSettled = advise(shop.run(20).figures(), 1_000);
        assertThat(fewSettled.verdict()).isEqualTo(Verdict.THIN_DATA);
        assertThat(fewSettled.consumersNeeded()).isNull();
        assertThat(fewSettled.scaleTo()).isEqualTo(4);
        assertThat(advise(shop.run(60).figures(), 1_000).text())
                .containsExactly("The data are too thin: advice needs 10 s of arrivals.");
    }

    @Test
    void itFollowsASurgeWithinSeconds() {
        SteppedShop shop = new SteppedShop(STEADY, 4).run(1_000);
        assertThat(advise(shop.figures(), 1_000).verdict()).isEqualTo(Verdict.ENOUGH);

        for (int i = 0; i < 1_000; i++) {
            shop.work(10);
            shop.send(1);
        }
        Advice advice = advise(shop.figures(), 1_000);
        assertThat(advice.verdict()).isEqualTo(Verdict.TOO_FEW);
        assertThat(advice.arrivalRate()).isCloseTo(100, withinPercentage(1));
        assertThat(advice.consumersNeeded()).isEqualTo(11);
        assertThat(advice.drainMillis()).isNull();
    }

    @Test
    void itSaysWhenAnEarlierBurstStillCountsInTheRate() {
        SteppedShop shop = new SteppedShop(STEADY, 4);
        shop.send(1_000);
        for (int i = 0; i < 80; i++) {
            shop.work(500);
            shop.send(5);
        }

        assertThat(advise(shop.figures(), 1_000).text())
                .anyMatch(sentence -> sentence.contains("with its bursts. In the last seconds it was"));
    }

    @Test
    void consumersThatHangAreBusyAndDrainNothing() {
        SteppedShop shop = new SteppedShop(STEADY, 4).run(300);
        shop.send(300);
        shop.hang(60_000);
        Advice advice = advise(shop.figures(), 1_000);

        assertThat(QueueReport.of("/", shop.figures()).utilization()).isGreaterThan(0.99);
        assertThat(advice.drainMillis()).isNull();
        assertThat(advice.text()).anyMatch(sentence -> sentence.contains("may be stuck"));
    }

    private static Advice advise(QueueFigures figures, long targetMillis) {
        return Advisor.advise(figures, targetMillis, Advisor.DEFAULT_DRAIN_MILLIS);
    }
}
