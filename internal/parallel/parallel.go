// Package parallel shares tasks between the calling goroutine and idle cores.
//
// Calls may nest. Helpers never outnumber the spare cores, so an inner call is
// shared only while the outer ones leave a core idle. A caller starts on its
// tasks at once, and never waits for a helper that has not taken one. Which
// goroutine runs a task depends on timing, so results must not.
package parallel

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// linger is how long a goroutine polls before it gives up its core. Waking a
// core takes about as long as the pieces of a training step do, so a helper
// has to stay awake from one piece to the next.
const linger = 200 * time.Microsecond

var (
	board   atomic.Pointer[job] // the job most lately offered to helpers
	taken   atomic.Int32        // spare cores in use: helpers, less callers that sleep
	looking atomic.Int32        // helpers without a task
	spare   atomic.Int32        // GOMAXPROCS-1, as last seen

	jobs  = sync.Pool{New: func() any { return &job{wake: make(chan struct{}, 1)} }}
	epoch = time.Now()
)

// A Task is numbered work.
type Task interface{ Do(i int) }

type taskFunc func(int)

func (f taskFunc) Do(i int) { f(i) }

// For runs task(0) to task(n-1), handed out in index order, on the caller and on
// cores that are or become idle. After a panic no more tasks start, and the
// caller panics with the value of the earliest task that did.
func For(n int, task func(i int)) {
	if n < 2 || n > math.MaxInt32 || spareCores() == 0 {
		inOrder(n, taskFunc(task))
		return
	}
	share(n, taskFunc(task), false)
}

func inOrder(n int, task Task) {
	for i := range n {
		task.Do(i)
	}
}

func spareCores() int32 {
	n := int32(runtime.GOMAXPROCS(0) - 1)
	if spare.Load() != n {
		spare.Store(n)
	}
	return n
}

// A job is one call's tasks. A helper may still hold a job that has been
// finished and reused, so it reads nothing but state until it has claimed a task.
type job struct {
	state   atomic.Uint64 // the next index in the high half, and the number of tasks in the low
	left    atomic.Int64  // unfinished tasks, plus asleep if the caller is
	failure atomic.Pointer[failure]
	task    Task
	wake    chan struct{}

	timed    bool
	quickest atomic.Int64 // the shortest time that a task took
}

const asleep = 1 << 40

type failure struct {
	index int
	value any
}

// share runs the tasks and, if timed, returns how long the quickest took.
func share(n int, task Task, timed bool) time.Duration {
	j := jobs.Get().(*job)
	j.task, j.timed = task, timed
	j.quickest.Store(math.MaxInt64)
	j.left.Store(int64(n))
	j.state.Store(uint64(n))
	for i, ok := j.claim(); ok; i, ok = j.claim() {
		j.recruit(n - 1 - i)
		j.run(i)
	}
	j.wait()
	failed, quickest := j.failure.Swap(nil), j.quickest.Load()
	j.task = nil
	jobs.Put(j)
	if failed != nil {
		panic(failed.value)
	}
	return time.Duration(quickest)
}

func (j *job) claim() (i int, ok bool) {
	for {
		state := j.state.Load()
		if state>>32 == state&math.MaxUint32 {
			return 0, false
		}
		if j.state.CompareAndSwap(state, state+1<<32) {
			return int(state >> 32), true
		}
	}
}

// run does a task that has been claimed.
func (j *job) run(i int) {
	defer func() {
		if value := recover(); value != nil {
			j.fail(&failure{i, value})
		}
		if j.left.Add(-1) == asleep {
			j.wake <- struct{}{}
		}
	}()
	if f := j.failure.Load(); f != nil && f.index < i {
		return
	}
	if !j.timed {
		j.task.Do(i)
		return
	}
	start := now()
	j.task.Do(i)
	if took := int64(now() - start); took < j.quickest.Load() {
		j.quickest.Store(took)
	}
}

func (j *job) fail(f *failure) {
	for {
		old := j.failure.Load()
		if old != nil && old.index < f.index || j.failure.CompareAndSwap(old, f) {
			return
		}
	}
}

// recruit offers the job to as many as want helpers, if there are cores for them.
func (j *job) recruit(want int) {
	awake := int(looking.Load())
	if want == 0 || awake == 0 && taken.Load() >= spare.Load() {
		return
	}
	board.Store(j)
	for want > awake {
		n := taken.Load()
		if n >= spare.Load() {
			return
		}
		if taken.CompareAndSwap(n, n+1) {
			looking.Add(1)
			go help()
			awake++
		}
	}
}

// wait returns when helpers have finished their tasks. If that takes long, the
// caller's core is lent out meanwhile.
func (j *job) wait() {
	if j.left.Load() == 0 {
		return
	}
	for start := now(); now()-start < linger; {
		if j.left.Load() == 0 {
			return
		}
	}
	if j.left.Add(asleep) != asleep {
		taken.Add(-1)
		<-j.wake
		taken.Add(1)
	}
}

// help does tasks from the board, until there have been none for a while or a
// caller has woken and needs its core back.
func help() {
	defer taken.Add(-1)
	for idle := now(); now()-idle < linger && taken.Load() <= spare.Load(); {
		j := board.Load()
		i, ok := j.claim()
		if !ok {
			continue
		}
		looking.Add(-1)
		for ; ok; i, ok = j.claim() {
			if state := j.state.Load(); !j.timed { // the caller may be deep in a long task
				j.recruit(int(state&math.MaxUint32 - state>>32))
			}
			j.run(i)
		}
		looking.Add(1)
		idle = now()
	}
	looking.Add(-1)
}

func now() time.Duration { return time.Since(epoch) }
