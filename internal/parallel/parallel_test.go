package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

// withCores sets GOMAXPROCS for a test that starts with no helpers.
func withCores(t *testing.T, n int) {
	old := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
	await(t, "helpers to leave", func() bool { return taken.Load() == 0 && looking.Load() == 0 })
}

func await(t *testing.T, what string, done func() bool) {
	for start := time.Now(); !done(); time.Sleep(100 * time.Microsecond) {
		if time.Since(start) > 30*time.Second {
			t.Errorf("gave up waiting for %s", what)
			return
		}
	}
}

func TestEveryTaskRunsOnceAndNestingNeverOversubscribes(t *testing.T) {
	for _, cores := range []int{1, 2, 4} {
		withCores(t, cores)
		var running, excess atomic.Int32
		for round := range 200 {
			outer, inner := round%7, round%5
			counts := make([]int, outer*inner)
			For(outer, func(i int) {
				Split(inner, taskFunc(func(j int) {
					if int(running.Add(1)) > cores {
						excess.Add(1)
					}
					counts[i*inner+j]++
					for start := now(); now()-start < 20*time.Microsecond; {
						runtime.Gosched()
					}
					running.Add(-1)
				}))
			})
			for i, n := range counts {
				if n != 1 {
					t.Fatalf("%d cores: task %d of %d by %d ran %d times", cores, i, outer, inner, n)
				}
			}
		}
		if excess.Load() > 0 {
			t.Errorf("more than %d tasks ran at once, %d times", cores, excess.Load())
		}
	}
}

// meet returns tasks that end only once n of them have started.
func meet(t *testing.T, n int32) func(int) {
	var started atomic.Int32
	return func(int) {
		started.Add(1)
		await(t, "the other tasks", func() bool { return started.Load() >= n })
	}
}

func TestIdleCoresHelpAndThenLeave(t *testing.T) {
	withCores(t, 3)
	For(3, meet(t, 3))
	withCores(t, 3)
}

func TestTheFirstCoreToFinishHelpsTheOther(t *testing.T) {
	for slow := range 2 {
		withCores(t, 2)
		both := meet(t, 2)
		For(2, func(i int) {
			if both(i); i == slow {
				For(2, meet(t, 2))
			}
		})
	}
}

func TestAnInnerCallDoesNotHideTheOuterTasks(t *testing.T) {
	withCores(t, 2)
	for range 100 {
		both := meet(t, 2)
		For(2, func(i int) {
			For(2, func(int) {})
			Split(2, taskFunc(func(int) {}))
			both(i)
		})
	}
}

func TestTheEarliestPanicReachesTheCaller(t *testing.T) {
	withCores(t, 3)
	all := meet(t, 3)
	var late atomic.Int32
	defer func() {
		if got := recover(); got != 1 || late.Load() > 0 {
			t.Errorf("recovered %v after %d more tasks, want 1 after none", got, late.Load())
		}
	}()
	For(50, func(i int) {
		if i >= 3 {
			late.Add(1)
		}
		if all(i); i == 0 {
			await(t, "a panic", func() bool { return loops.all()[0].failure.Load() != nil })
			return
		}
		panic(i)
	})
}
