// Preloaded into an engine, this makes the files under $SLOWDEV_DIR behave in time as if they lay on a known device.
// The bytes really go to the page cache, since O_DIRECT is stripped and syncs are dropped. The caller sleeps until the
// emulated device would have answered. All state is in the file $SLOWDEV, so processes share one device.
//
//   A volume (channels = 0) is a latency behind FIFO limits on requests and bytes a second. A flush is free.
//   On a simple device (channels > 0) every request, a flush too, takes the latency on one of the channels.
//
// Direct reads and writes wait for the device. Buffered reads are free, which is right only for cached data. Buffered
// writes are free until a sync, which writes the dirty 4 KiB pages and then flushes, or until WRITEBACK bytes are
// dirty, which are then sent without waiting. A file's dirty bytes count as one stretch, which is right only for logs.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

enum { DATA, LOG, CLASSES };
enum { READ, WRITE, FLUSH, KINDS };
enum { FDS = 8192, FILES = 4096, CHANNELS = 64, PAGE = 4096, WRITEBACK = 1 << 20 };

// SlowDevice.cs reads and writes the fields up to lateNs by their places.
static struct {
  int64_t on, latency, iops, bandwidth, largestIo, channels;
  int64_t uncached;  // No page cache holds data files: reads wait, and writes are sent at once without waiting.
  int64_t diskMajor, diskMinor;
  int64_t requests[CLASSES][KINDS], bytes[CLASSES][KINDS];
  int64_t sleeps, lateNs;  // How much later than the device's answers the callers woke.
  int64_t iopsFree, bandwidthFree, channelFree[CHANNELS];
  struct Dirty { int64_t inode, from, to, sentUntil; } dirty[FILES];
  int64_t ready;
  pthread_mutex_t lock;
} *dev;
static struct { char emulated, direct, syncs, class; int64_t inode; } fds[FDS];
static const char *root;

#define REAL(name) ({ static __typeof__(&name) real; real ?: (real = dlsym(RTLD_NEXT, #name)); })
#define MAX(a, b) ((a) > (b) ? (a) : (b))

__attribute__((constructor)) static void attach(void) {
  int fd = REAL(open)(getenv("SLOWDEV"), O_RDWR);
  if (fd < 0) abort();
  dev = mmap(0, sizeof *dev, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  REAL(close)(fd);
  if (!__sync_lock_test_and_set(&dev->ready, 1)) {
    pthread_mutexattr_t shared;
    pthread_mutexattr_init(&shared);
    pthread_mutexattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(&dev->lock, &shared);
  }
  root = strdup(getenv("SLOWDEV_DIR"));
  prctl(PR_SET_TIMERSLACK, 1);
}

static int64_t now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec * 1000000000LL + t.tv_nsec;
}

static void sleep_until(int64_t end) {
  struct timespec t = {end / 1000000000, end % 1000000000};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &t, 0)) {}
  __sync_add_and_fetch(&dev->sleeps, 1);
  __sync_add_and_fetch(&dev->lateNs, now() - end);
}

// Returns when the request ends.
static int64_t submit(int fd, int kind, int64_t length) {
  pthread_mutex_lock(&dev->lock);
  int64_t at = now(), end = at;
  dev->requests[(int)fds[fd].class][kind]++;
  dev->bytes[(int)fds[fd].class][kind] += length;
  if (dev->channels) {
    int64_t *first = dev->channelFree;
    for (int i = 1; i < dev->channels; i++) {
      if (dev->channelFree[i] < *first) first = dev->channelFree + i;
    }
    end = *first = MAX(*first, at) + dev->latency;
  } else if (kind != FLUSH) {
    int64_t turn = MAX(at, dev->iopsFree), transfer = MAX(at, dev->bandwidthFree);
    end = MAX(turn, transfer) + dev->latency;
    dev->iopsFree = turn + (length + dev->largestIo - 1) / dev->largestIo * 1000000000 / dev->iops;
    dev->bandwidthFree = transfer + length * 1000000000 / dev->bandwidth;
  }
  pthread_mutex_unlock(&dev->lock);
  return end;
}

static int is_emulated(int fd) { return fd >= 0 && fd < FDS && fds[fd].emulated; }

static int is_timed(int fd) { return is_emulated(fd) && dev->on; }

static int is_direct(int fd) { return fds[fd].direct || (dev->uncached && fds[fd].class == DATA); }

// Adds a stretch to the file's dirty bytes, and sends them if they come to `least`. Returns when all that was sent ends.
static int64_t write_back(int fd, int64_t offset, int64_t length, int64_t least) {
  struct Dirty *d = &dev->dirty[fds[fd].inode % FILES];
  pthread_mutex_lock(&dev->lock);
  if (d->inode != fds[fd].inode) *d = (struct Dirty){fds[fd].inode};
  if (length && (d->to == d->from || !offset)) d->from = d->to = offset;
  d->to = offset >= d->from && offset <= d->to ? MAX(d->to, offset + length) : d->to + length;
  int64_t bytes = d->to - d->from < least ? 0 : (d->to + PAGE - 1) / PAGE * PAGE - d->from / PAGE * PAGE;
  if (bytes) d->from = d->to;
  pthread_mutex_unlock(&dev->lock);
  if (bytes) d->sentUntil = submit(fd, WRITE, bytes);
  return d->sentUntil;
}

static int sync_file(int fd) {
  if (!is_timed(fd)) return 0;
  int64_t written = write_back(fd, 0, 0, 1);
  if (written > now()) sleep_until(written);
  int64_t flushed = submit(fd, FLUSH, 0);
  if (dev->channels) sleep_until(flushed);
  return 0;
}

static int64_t start_write(int fd, int64_t offset, int64_t length) {
  if (!is_timed(fd)) return 0;
  if (fds[fd].direct) return submit(fd, WRITE, length);
  if (is_direct(fd)) {
    // The zeros with which PostgreSQL extends a file are replaced in the page cache before they are written.
    struct stat s;
    if (!REAL(fstat)(fd, &s) && offset >= s.st_size) return 0;
    dev->dirty[fds[fd].inode % FILES] = (struct Dirty){fds[fd].inode, 0, 0, submit(fd, WRITE, length)};
    return 0;
  }
  write_back(fd, offset < 0 ? lseek(fd, 0, SEEK_CUR) : offset, length, WRITEBACK);
  return 0;
}

static ssize_t finish_write(int fd, ssize_t result, int64_t end) {
  if (end) sleep_until(end);
  if (is_timed(fd) && fds[fd].syncs) sync_file(fd);
  return result;
}

static int is_under_root(const char *path) {
  char cwd[4096];
  return root && (*path == '/' || (path = getcwd(cwd, sizeof cwd))) && !strncmp(path, root, strlen(root));
}

static int open_file(const char *path, int flags, int mode) {
  if (!is_under_root(path)) return REAL(open)(path, flags, mode);
  int fd = REAL(open)(path, flags & ~(O_DIRECT | O_SYNC), mode);
  struct stat s;
  if (fd < 0 || fd >= FDS || REAL(fstat)(fd, &s)) return fd;
  int isLog = strstr(path, ".log") || strstr(path, "ib_logfile") || strstr(path, "pg_wal") || strstr(path, "-wal");
  fds[fd] = (__typeof__(fds[0])){1, !!(flags & O_DIRECT), !!(flags & O_DSYNC), isLog ? LOG : DATA, s.st_ino};
  return fd;
}

#define LAST(type, after) ({ va_list v; va_start(v, after); type x = va_arg(v, type); va_end(v); x; })
int open(const char *path, int flags, ...) { return open_file(path, flags, LAST(int, flags)); }
int open64(const char *path, int flags, ...) { return open_file(path, flags, LAST(int, flags)); }
int __open_2(const char *path, int flags) { return open_file(path, flags, 0); }
int __open64_2(const char *path, int flags) { return open_file(path, flags, 0); }

int fcntl(int fd, int command, ...) {
  long argument = LAST(long, command);
  if (command == F_SETFL && is_emulated(fd)) {
    fds[fd].direct = !!(argument & O_DIRECT);
    argument &= ~O_DIRECT;
  }
  return REAL(fcntl)(fd, command, argument);
}
int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));

int close(int fd) {
  if (is_emulated(fd)) fds[fd].emulated = 0;
  return REAL(close)(fd);
}

ssize_t pread(int fd, void *buffer, size_t length, off_t offset) {
  if (!is_timed(fd) || !is_direct(fd)) return REAL(pread)(fd, buffer, length, offset);

  // Read-ahead may ask for more than the file has.
  struct stat s;
  int isCut = length > 65536 && !REAL(fstat)(fd, &s) && s.st_size - offset < (int64_t)length;
  int64_t there = isCut ? s.st_size - offset : (int64_t)length;
  int64_t end = there > 0 ? submit(fd, READ, there) : 0;
  ssize_t result = REAL(pread)(fd, buffer, length, offset);
  if (end) sleep_until(end);
  return result;
}
ssize_t pread64(int, void *, size_t, off_t) __attribute__((alias("pread")));

ssize_t pwrite(int fd, const void *buffer, size_t length, off_t offset) {
  int64_t end = start_write(fd, offset, length);
  return finish_write(fd, REAL(pwrite)(fd, buffer, length, offset), end);
}
ssize_t pwrite64(int, const void *, size_t, off_t) __attribute__((alias("pwrite")));

ssize_t write(int fd, const void *buffer, size_t length) {
  int64_t end = start_write(fd, -1, length);
  return finish_write(fd, REAL(write)(fd, buffer, length), end);
}

int fsync(int fd) { return is_emulated(fd) ? sync_file(fd) : REAL(fsync)(fd); }
int fdatasync(int fd) __attribute__((alias("fsync")));

// MariaDB's simulated AIO keeps at most two requests in flight for each processor that it sees. $SLOWDEV_CPUS lifts
// that, to stand in for native AIO.
int get_nprocs(void) { return getenv("SLOWDEV_CPUS") ? atoi(getenv("SLOWDEV_CPUS")) : REAL(get_nprocs)(); }

// RocksDB aligns direct reads to the sectors of the file's device, and to 4 KiB in a file system that has none. So it
// is shown a disk with sectors of 512 B.
int fstat(int fd, struct stat *s) {
  int result = REAL(fstat)(fd, s);
  if (!result && is_emulated(fd) && dev->diskMajor) s->st_dev = makedev(dev->diskMajor, dev->diskMinor);
  return result;
}
