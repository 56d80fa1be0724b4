#include "support/crew.h"

#include "support/unit.h"

ob_crew *start_crew(test_crew *self, unsigned count)
{
    ob_error error;

    require(uv_loop_init(&self->loop) == 0, "no event loop");
    self->threads = lane_start(&self->loop, "crew", count - 1, &error);
    require_ok(self->threads != NULL, error);
    return lane_crew(self->threads);
}

void stop_crew(test_crew *self)
{
    lane_close(self->threads);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
}
