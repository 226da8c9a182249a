package parallel

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// linger is how long a goroutine polls before it gives up its core. Waking a
// core takes about as long as the pieces of a training step do, so a helper
// has to stay awake from one piece to the next.
const linger = 200 * time.Microsecond

var (
	loops   jobList             // the calls of For in progress, oldest first
	pieces  atomic.Pointer[job] // the latest call of Split
	taken   atomic.Int32        // spare cores in use: helpers, less callers that sleep
	looking atomic.Int32        // helpers without a task

	epoch = time.Now()
)

func now() time.Duration { return time.Since(epoch) }

func spareCores() int32 { return int32(runtime.GOMAXPROCS(0) - 1) }

// hire starts up to n helpers, as far as there are cores for them.
func hire(n int) {
	for n > 0 {
		busy := taken.Load()
		if busy >= spareCores() {
			return
		}
		if taken.CompareAndSwap(busy, busy+1) {
			looking.Add(1)
			go help()
			n--
		}
	}
}

// release gives up a core, to a loop that found none free if there is one.
func release() {
	taken.Add(-1)
	if loops.unclaimed() != nil {
		hire(1)
	}
}

// help does tasks until there have been none for a while, or a caller wakes and needs the core.
func help() {
	handedOver := false
	defer func() {
		if !handedOver {
			release()
		}
	}()
	for idle := now(); now()-idle < linger; {
		j := cmp.Or(loops.unclaimed(), pieces.Load())
		if j == nil {
			continue
		}
		if i, ok := j.claim(); ok {
			looking.Add(-1)
			if handedOver = j.run(i, &j.helped); handedOver {
				return
			}
			looking.Add(1)
			idle = now()
		}
	}
	looking.Add(-1)
}

// A jobList is copied on every change, so that helpers can poll it without a lock.
type jobList struct {
	changing sync.Mutex
	jobs     atomic.Pointer[[]*job]
}

func (l *jobList) all() []*job {
	if jobs := l.jobs.Load(); jobs != nil {
		return *jobs
	}
	return nil
}

func (l *jobList) add(j *job) {
	l.changing.Lock()
	defer l.changing.Unlock()
	l.jobs.Store(new(append(slices.Clip(l.all()), j)))
}

func (l *jobList) remove(j *job) {
	l.changing.Lock()
	defer l.changing.Unlock()
	l.jobs.Store(new(slices.DeleteFunc(slices.Clone(l.all()), func(other *job) bool { return other == j })))
}

// unclaimed returns the oldest job with a task to claim, or nil.
func (l *jobList) unclaimed() *job {
	for _, j := range l.all() {
		if _, ok := j.next(); ok {
			return j
		}
	}
	return nil
}
