package parallel

import (
	"math"
	"sync/atomic"
	"time"
)

// A job is one call's tasks. A helper may still hold a job that has been
// finished and reused, so it reads nothing but state until it has claimed a task.
type job struct {
	state   atomic.Uint64 // the next index in the high half, and the number of tasks in the low
	left    atomic.Int64  // unfinished tasks, plus asleep if the caller is
	failure atomic.Pointer[failure]
	task    Task
	wake    chan struct{}

	own, helped tally // the tasks that the caller did, and those that helpers did
}

// A tally is the time that some tasks took.
type tally struct{ tasks, time atomic.Int64 }

func (t *tally) mean() time.Duration {
	if t.tasks.Load() == 0 {
		return math.MaxInt64
	}
	return time.Duration(t.time.Load() / t.tasks.Load())
}

const asleep = 1 << 40

type failure struct {
	index int
	value any
}

func newJob() *job { return &job{wake: make(chan struct{}, 1)} }

func (j *job) start(n int, task Task) {
	j.task = task
	j.own, j.helped = tally{}, tally{}
	j.left.Store(int64(n))
	j.state.Store(uint64(n))
}

// next returns the state, and whether it has a task to claim.
func (j *job) next() (state uint64, ok bool) {
	state = j.state.Load()
	return state, state>>32 < state&math.MaxUint32
}

func (j *job) claim() (i int, ok bool) {
	for state, ok := j.next(); ok; state, ok = j.next() {
		if j.state.CompareAndSwap(state, state+1<<32) {
			return int(state >> 32), true
		}
	}
	return 0, false
}

// run does a task that has been claimed. If that wakes the job's caller, the
// caller has taken over this goroutine's core.
func (j *job) run(i int, by *tally) (woke bool) {
	defer func() {
		if value := recover(); value != nil {
			j.fail(&failure{i, value})
		}
		if woke = j.left.Add(-1) == asleep; woke {
			j.wake <- struct{}{}
		}
	}()
	if f := j.failure.Load(); f == nil || f.index > i {
		start := now()
		j.task.Do(i)
		by.time.Add(int64(now() - start))
		by.tasks.Add(1)
	}
	return false
}

func (j *job) fail(f *failure) {
	for {
		old := j.failure.Load()
		if old != nil && old.index < f.index || j.failure.CompareAndSwap(old, f) {
			return
		}
	}
}

// finish is the caller's part: the tasks that it can claim, and waiting for
// the rest. If that takes long, it lends out its core.
func (j *job) finish() {
	for i, ok := j.claim(); ok; i, ok = j.claim() {
		j.run(i, &j.own)
	}
	for start := now(); j.left.Load() > 0 && now()-start < linger; {
	}
	if j.left.Add(asleep) != asleep {
		release()
		<-j.wake
	}
	j.task = nil
	if failed := j.failure.Swap(nil); failed != nil {
		panic(failed.value)
	}
}
