// `obake serve`.
#pragma once

// Runs until SIGTERM or SIGINT. `arguments` ends with NULL. Returns the exit status.
int serve_main(char **arguments);
