package jupyter

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// Progress reports on long work, a line at a time. It is safe for concurrent use.
type Progress struct {
	mu sync.Mutex
	w  io.Writer
}

// NewProgress returns a Progress that writes to w.
func NewProgress(w io.Writer) *Progress { return &Progress{w: w} }

// Printf writes one line.
func (p *Progress) Printf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.w, format+"\n", args...)
}

// Step runs work. If that takes long enough to notice, it says what is going
// on, that it is still going on, and when it is done.
func (p *Progress) Step(what string, work func() error) error {
	start := time.Now()
	done := make(chan error, 1)
	go func() { done <- work() }()
	for wait, told := 1500*time.Millisecond, false; ; wait, told = 20*time.Second, true {
		select {
		case err := <-done:
			if told && err == nil {
				p.Printf("%s: done in %.0f s", what, time.Since(start).Seconds())
			}
			return err
		case <-time.After(wait):
			if told {
				p.Printf("%s ... %.0f s", what, time.Since(start).Seconds())
			} else {
				p.Printf("%s ...", what)
			}
		}
	}
}
