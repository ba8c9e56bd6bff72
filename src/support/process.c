#include "support/process.h"

#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void read_lines(int descriptor, ProcessOutput output) {
    FILE *stream = fdopen(descriptor, "r");
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;) {
        line[strcspn(line, "\n")] = '\0';
        output.see_line(output.state, line);
    }
    free(line);
    fclose(stream);
}

static int wait_for(pid_t child) {
    enum { SIGNALLED = 128 };
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

int process_run(const char *const *command, ProcessOutput output) {
    int lines[2] = {-1, -1};
    if (output.see_line && pipe2(lines, O_CLOEXEC) != 0)
        return -1;
    /* Not a second pipe, which could fill up while the first is read. */
    int errors = output.errors ? memfd_create("errors", MFD_CLOEXEC) : -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (output.see_line)
        posix_spawn_file_actions_adddup2(&actions, lines[1], STDOUT_FILENO);
    if (errors >= 0)
        posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    pid_t child;
    int cause = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&actions);

    if (output.see_line) {
        close(lines[1]);
        read_lines(lines[0], output);
    }
    int status = cause ? -1 : wait_for(child);
    if (errors >= 0) {
        file_read(arena_format(output.errors->arena, "/proc/self/fd/%d", errors), output.errors);
        close(errors);
    }
    errno = cause;
    return status;
}
