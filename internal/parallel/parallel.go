// Package parallel shares tasks between the calling goroutine and idle cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

var busy atomic.Int32

// For runs task(0) to task(n-1), handed out in index order, on the caller and
// on idle cores. A panic in a task is raised again on the caller.
func For(n int, task func(i int)) {
	var (
		next    atomic.Int64
		failure atomic.Pointer[any]
		helpers sync.WaitGroup
	)
	work := func() {
		defer func() {
			if p := recover(); p != nil {
				next.Store(int64(n))
				failure.CompareAndSwap(nil, &p)
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			task(i)
		}
	}
	for range n - 1 {
		if int(busy.Add(1)) >= runtime.GOMAXPROCS(0) {
			busy.Add(-1)
			break
		}
		helpers.Go(func() {
			defer busy.Add(-1)
			work()
		})
	}
	work()
	helpers.Wait()
	if p := failure.Load(); p != nil {
		panic(*p)
	}
}
