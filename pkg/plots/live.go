package plots

import (
	"slices"
	"time"

	"github.com/optlab-go/optlab/internal/display"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// Live redraws a chart while an experiment runs: Train(…).Watch(plots.Live()).
// It draws the loss, or what the given function makes of the result so far, as
// in Live(plots.Excess). The notebook keeps only the last frame. Outside a
// notebook, and under render or grading, it draws nothing.
func Live(draw ...func(*optlab.Result) Chart) optlab.Watcher {
	if len(draw) == 0 {
		return live{falling}
	}
	return live(slices.Clone(draw))
}

type live []func(*optlab.Result) Chart

// falling is the loss, on a log axis unless some of it is negative.
func falling(res *optlab.Result) Chart {
	if res == nil || slices.ContainsFunc(res.Runs, func(r optlab.Run) bool { return len(r.Loss) > 0 && slices.Min(r.Loss) < 0 }) {
		return Loss(res)
	}
	return Loss(res).LogY()
}

func (l live) Start() func(optlab.Progress) {
	if !display.InNotebook() || display.Headless() {
		return func(optlab.Progress) {}
	}
	return l.sending(new(display.Slot).Send)
}

func (l live) sending(send func(display.Bundle)) func(optlab.Progress) {
	var next time.Time
	return func(p optlab.Progress) {
		start := time.Now()
		if !p.Done && (start.Before(next) || len(begun(p.Result.Runs)) == 0) {
			return
		}
		charts := make([]Chart, len(l))
		for i, draw := range l {
			charts[i] = draw(p.Result)
		}
		c := charts[0]
		if len(charts) > 1 {
			c = Panels(charts...)
		}
		// Frames on the way are pictures, which do not flicker as they are replaced.
		send(must(c.bundle(!p.Done)))
		next = start.Add(5 * time.Since(start)) // drawing takes at most a fifth of the time
	}
}
