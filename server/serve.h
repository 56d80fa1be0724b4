// `obake serve`.
#pragma once

enum {
    EXIT_USAGE = 2
};

// Runs until SIGTERM or SIGINT. `arguments` ends with NULL. Returns the exit status.
int serve_main(char **arguments);
