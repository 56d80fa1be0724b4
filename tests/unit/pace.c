#include "live/pace.h"
#include "support/unit.h"

TEST(ticks_fall_due_on_absolute_deadlines)
{
    pace clock = {.tick_rate = 60, .anchor_tick = 100, .anchor_time = 50};

    assert_int_equal(pace_due(&clock, 100, 50.016), 0);
    assert_int_equal(pace_due(&clock, 100, 50.017), 1);
    assert_int_equal(pace_due(&clock, 100, 50.101), 6);
    assert_near(pace_lateness(&clock, 103, 50.1), 2.0 / 60, 1e-9);

    // Ninety days on.
    assert_near(pace_time_of(&clock, 100 + 466560000), 50 + 90 * 86400, 1e-6);
}

TEST(a_stall_is_caught_up_by_a_quarter_of_a_second_at_most)
{
    pace clock = {.tick_rate = 60};

    assert_near(pace_forgive(&clock, 0, 0.2), 0, 0);
    assert_near(pace_forgive(&clock, 0, 10), 10 - 0.25 - 1.0 / 60, 1e-9);
    assert_near(pace_lateness(&clock, 0, 10), 0.25, 1e-9);
    assert_in_range(pace_due(&clock, 0, 10), 15, 16);
}

TEST(a_slow_tick_rate_is_not_mistaken_for_a_stall)
{
    pace clock = {.tick_rate = 1};

    assert_near(pace_forgive(&clock, 0, 1.1), 0, 0);
    assert_int_equal(pace_due(&clock, 0, 1.1), 1);
}

TEST(percentiles_are_of_the_latest_steps)
{
    static step_times times;

    assert_near(step_times_summarize(&times).p99, 0, 0);
    step_times_add(&times, 9999);
    for (int i = 600; i > 0; i--) {
        step_times_add(&times, (float)i);
    }

    step_summary summary = step_times_summarize(&times);
    assert_near(summary.median, 300, 0);
    assert_near(summary.p99, 594, 0);
    assert_near(summary.longest, 600, 0);
}

RUN_TESTS(CASE(ticks_fall_due_on_absolute_deadlines),
          CASE(a_stall_is_caught_up_by_a_quarter_of_a_second_at_most),
          CASE(a_slow_tick_rate_is_not_mistaken_for_a_stall),
          CASE(percentiles_are_of_the_latest_steps))
