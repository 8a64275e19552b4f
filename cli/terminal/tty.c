#include "terminal/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>

#include "signals.h"

enum {
    MAX_SIDE = 2000
};

/* The second screen, the cursor, and wrapping at the margin. A signal can cut a frame inside an
 * escape sequence, so leaving starts with CAN, which ends one. */
static const char ENTER[] = "\033[?1049h\033[?25l\033[?7l";
static const char LEAVE[] = "\030\033[0m\033[?7h\033[?25h\033[?1049l";

static int terminal = -1;
static struct termios original;
static atomic_bool taken, suspend_asked, disturbed;

int tty_find(void) {
    const char *kind = getenv("TERM");
    if (kind && strcmp(kind, "dumb") == 0)
        return -1;
    return isatty(STDOUT_FILENO) ? STDOUT_FILENO : isatty(STDERR_FILENO) ? STDERR_FILENO : -1;
}

bool tty_write(const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(terminal, bytes, size);
        if (written < 0 && errno != EINTR)
            return false;
        bytes += MAX(written, 0);
        size -= (size_t)MAX(written, 0);
        if (size > 0 && signals_exit_status())
            return false;
    }
    return true;
}

static void on_signal(int number) {
    if (number == SIGTSTP)
        suspend_asked = true;
    else
        disturbed = true;
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

static void drop_backlog(void) {
    if (poll(&(struct pollfd){terminal, POLLOUT, 0}, 1, 0) != 1)
        tcflush(terminal, TCOFLUSH);
}

static void leave(void) {
    if (!taken)
        return;
    tcsetattr(terminal, TCSANOW, &original);
    /* After a signal there is no time to wait until a slow terminal has shown its frames. */
    if (signals_exit_status() || !tty_write(LEAVE, sizeof LEAVE - 1)) {
        drop_backlog();
        tty_write(LEAVE, sizeof LEAVE - 1);
    }
    taken = false;
}

/* In a signal handler, which must not wait for a terminal that takes nothing. */
static void leave_at_once(void) {
    int flags = fcntl(terminal, F_GETFL);
    fcntl(terminal, F_SETFL, flags | O_NONBLOCK);
    leave();
    fcntl(terminal, F_SETFL, flags);
}

static bool enter(void) {
    struct termios keys = original;
    keys.c_lflag = (keys.c_lflag & ~(tcflag_t)(ICANON | ECHO | IEXTEN)) | ISIG | NOFLSH;
    keys.c_iflag &= ~(tcflag_t)IXON;
    keys.c_cc[VQUIT] = _POSIX_VDISABLE;
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VTIME] = 0;
    if (tcsetattr(terminal, TCSANOW, &keys) != 0)
        return false;
    return atomic_exchange(&taken, true) || tty_write(ENTER, sizeof ENTER - 1);
}

bool tty_take(int descriptor) {
    terminal = descriptor;
    /* A background job stops at tcdrain, so it does not mistake the shell's settings for its own.
     */
    if (tcdrain(terminal) != 0 || tcgetattr(terminal, &original) != 0)
        return false;
    signals_before_forced_exit(leave_at_once);
    handle(SIGTSTP, on_signal);
    handle(SIGCONT, on_signal);
    handle(SIGWINCH, on_signal);
    return enter();
}

void tty_give_back(void) {
    leave();
    handle(SIGTSTP, SIG_DFL);
    signals_before_forced_exit(NULL);
}

bool tty_follow_signals(void) {
    if (atomic_exchange(&suspend_asked, false)) {
        leave();
        handle(SIGTSTP, SIG_DFL);
        raise(SIGTSTP);
        handle(SIGTSTP, on_signal);
        disturbed = true;
    }
    return atomic_exchange(&disturbed, false) && !signals_exit_status() && enter();
}

void tty_measure(int *columns, int *rows) {
    struct winsize size = {0};
    ioctl(terminal, TIOCGWINSZ, &size);
    *columns = size.ws_col ? MIN(size.ws_col, MAX_SIDE) : 80;
    *rows = size.ws_row ? MIN(size.ws_row, MAX_SIDE) : 24;
}
