// Package parallel shares tasks between the calling goroutine and idle cores.
//
// Calls may nest. Helpers never outnumber the spare cores, and they prefer the
// outermost call, so an inner one is shared only while the outer ones leave a
// core idle. A caller starts on its tasks at once, and never waits for a helper
// that has not taken one. Which goroutine runs a task depends on timing, so
// results must not.
package parallel

import "math"

// For runs task(0) to task(n-1), handed out in index order, on the caller and on
// cores that are or become idle. After a panic no later task starts, and the
// caller panics with the value of the earliest task that did.
func For(n int, task func(i int)) {
	if n < 2 || n > math.MaxInt32 || spareCores() == 0 {
		inOrder(n, taskFunc(task))
		return
	}
	j := newJob()
	j.start(n, taskFunc(task))
	loops.add(j)
	defer loops.remove(j)
	hire(n - 1)
	j.finish()
}

// A Task is numbered work.
type Task interface{ Do(i int) }

type taskFunc func(int)

func (f taskFunc) Do(i int) { f(i) }

func inOrder(n int, task Task) {
	for i := range n {
		task.Do(i)
	}
}
