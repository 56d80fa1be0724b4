// usage PROGRAM [ARGUMENT...]
//
// Runs the program, and then prints a line of JSON with its CPU time and its peak resident memory.
// Node cannot ask for a child's, and a child of Node would start with Node's own peak.
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double milliseconds(struct timeval time)
{
    return 1e3 * (double)time.tv_sec + 1e-3 * (double)time.tv_usec;
}

int main(int count, char **arguments)
{
    struct rusage usage;
    int status;
    pid_t child = count > 1 ? fork() : -1;

    if (child == 0) {
        execv(arguments[1], &arguments[1]);
        perror(arguments[1]);
        _exit(EXIT_FAILURE);
    }
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        return EXIT_FAILURE;
    }
    printf("{\"time\":%.3f,\"memory\":%.3f}\n",
           milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime),
           (double)usage.ru_maxrss / 1024);
    return EXIT_SUCCESS;
}
