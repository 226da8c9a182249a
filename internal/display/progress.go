package display

import (
	"context"
	"fmt"
	"html"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"time"
)

// A Bar shows the progress of work that takes over a second, in a watched
// notebook or on a terminal. Anywhere else it shows nothing.
type Bar struct {
	label    string
	began    time.Time
	terminal io.Writer // nil in a notebook
	slot     Slot
	shown    bool
}

// showing is set while a bar is visible, so that work inside other work adds none.
var showing atomic.Bool

// NewBar starts the clock of a bar.
func NewBar(label string) *Bar { return &Bar{label: label, began: time.Now()} }

// Update redraws the bar at a fraction from 0 to 1.
func (b *Bar) Update(fraction float64) {
	elapsed := time.Since(b.began)
	if !b.shown {
		if elapsed < time.Second || Headless() || !InNotebook() && !stderrIsTerminal() || showing.Swap(true) {
			return
		}
		if b.shown = true; !InNotebook() {
			b.terminal = os.Stderr
		}
	}
	b.draw(fraction, elapsed)
}

func (b *Bar) draw(fraction float64, elapsed time.Duration) {
	fraction = max(0, min(fraction, 1))
	status := fmt.Sprintf("%.0f%%", 100*fraction)
	if left := elapsed.Seconds() * (1 - fraction) / fraction; left < 1e7 {
		status += fmt.Sprintf(", about %v left", time.Duration(left+1)*time.Second)
	}
	if b.terminal != nil {
		const width = 30
		done := int(fraction * width)
		_, _ = fmt.Fprintf(b.terminal, "\r%s [%s%s] %s\x1b[K", b.label, strings.Repeat("#", done), strings.Repeat("-", width-done), status)
		return
	}
	b.slot.Send(Bundle{
		"text/plain": b.label + ": " + status,
		"text/html":  fmt.Sprintf(`<label>%s <progress value="%.3f"></progress> %s</label>`, html.EscapeString(b.label), fraction, status),
	})
}

// Close takes the bar away. In a notebook, interrupted work leaves a line that says so.
func (b *Bar) Close(fraction float64, interrupted bool) {
	switch {
	case b.terminal != nil:
		_, _ = fmt.Fprint(b.terminal, "\r\x1b[K")
	case InNotebook() && interrupted && fraction < 1 && (b.shown || fraction > 0):
		b.slot.Send(Bundle{"text/plain": fmt.Sprintf("%s was interrupted at %.0f%%. What follows shows how far it came.", b.label, 100*fraction)})
	case b.shown:
		b.slot.Send(Bundle{"text/plain": ""})
	}
	if b.shown {
		showing.Store(false)
	}
}

func stderrIsTerminal() bool {
	info, err := os.Stderr.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// interrupted is set for good by Jupyter's Interrupt: it stops the whole cell, not one experiment.
var interrupted atomic.Bool

// Interruptible returns a context that Jupyter's Interrupt ends. Outside a
// notebook it never ends, and Ctrl-C kills the program as usual.
func Interruptible() (ctx context.Context, release func()) {
	if !InNotebook() || Headless() {
		return context.Background(), func() {}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	if interrupted.Load() {
		stop()
	}
	return ctx, func() {
		if ctx.Err() != nil {
			interrupted.Store(true)
		}
		stop()
	}
}
