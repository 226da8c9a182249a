package parallel

import (
	"sync"
	"sync/atomic"
	"time"
)

// Split is For for the pieces of one training step: a few short tasks of equal
// size. It does not allocate.
//
// When another program competes for a core, a helper loses it in the middle of
// a task, and the caller waits far longer than the task would have taken. So
// Split keeps an account of the time that sharing saves, and works alone for a
// while whenever that is overdrawn.
func Split(n int, task Task) {
	if n < 2 || Idle() == 0 {
		inOrder(n, task)
		return
	}
	start, j := now(), reusable.Get().(*job)
	j.start(n, task)
	pieces.Store(j)
	hire(n - 1 - int(looking.Load()))
	j.finish()
	// Whichever side was not interrupted shows how long a task really takes.
	alone, end := time.Duration(n)*min(j.own.mean(), j.helped.mean()), now()
	savings.record(alone-(end-start), end)
	reusable.Put(j)
}

var reusable = sync.Pool{New: func() any { return newJob() }}

// Idle returns how many cores Split could use now, besides the caller's.
func Idle() int {
	n := int(spareCores() - taken.Load() + looking.Load())
	if n <= 0 || savings.paused(now()) {
		return 0
	}
	return n
}

const (
	overdraft     = time.Millisecond      // what a fresh try at sharing may lose
	maxBalance    = 10 * time.Millisecond // enough to ride out a stray interruption
	shortestPause = 10 * time.Millisecond
	longestPause  = time.Second
)

var savings account

type account struct {
	sync.Mutex
	balance time.Duration
	pause   time.Duration // the last one; it grows until sharing pays again
	resume  atomic.Int64
}

func (a *account) paused(now time.Duration) bool { return int64(now) < a.resume.Load() }

func (a *account) record(saved, now time.Duration) {
	a.Lock()
	defer a.Unlock()
	a.balance += saved
	switch {
	case a.balance >= maxBalance:
		a.balance, a.pause = maxBalance, 0
	case a.balance < -overdraft:
		a.balance, a.pause = 0, min(max(4*a.pause, shortestPause), longestPause)
		a.resume.Store(int64(now + a.pause))
	}
}
