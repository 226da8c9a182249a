package check

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func wantStop(t *testing.T, o Outcome, standing standing, words string) {
	t.Helper()
	if text := o.String(); o.standing != standing || !strings.Contains(text, words) || strings.Contains(text, ".go:") {
		t.Errorf("want %q and no file name, got\n%v", words, o)
	}
}

func TestEveryCheckSurvivesAPanic(t *testing.T) {
	checks := func(bad func()) []Outcome {
		return []Outcome{
			Same(custom(func(*optlab.Step) { bad() }), sgd),
			Gradient(optlab.FuncGrad("f", func(_, _ []float64) float64 { bad(); return 0 }).From(1)),
			Schedule(func(int) float64 { bad(); return 0 }, optlab.Harmonic()),
			Initializer(func([]float64, int, int, *rand.Rand) { bad() }, optlab.He),
			Function(bad, func(*rand.Rand) Outcome { bad(); return pass("") }),
			Try("it", func() Outcome { bad(); return pass("") }),
		}
	}
	for _, o := range checks(func() { panic("not answered yet") }) {
		wantStop(t, o, unanswered, "not answered yet")
	}
	var none []int
	for _, o := range checks(func() { none[3]++ }) {
		wantStop(t, o, broken, "index out of range [3]")
	}
	wantStop(t, Try("it", func() Outcome { runtime.Goexit(); return pass("") }), broken, "ended its goroutine")
}

func TestRunawaysAreStopped(t *testing.T) {
	defer func(p time.Duration, m uint64) { patience, maxMemory = p, m }(patience, maxMemory)
	end := make(chan struct{})
	defer close(end)

	maxMemory = 16 << 20
	runtime.GC()
	wantStop(t, Try("it", func() Outcome {
		hoard := make([]byte, 64<<20)
		<-end
		return pass("%d", hoard[0])
	}), broken, "more than 16 MB")

	patience = 100 * time.Millisecond
	wantStop(t, Same(custom(func(*optlab.Step) { <-end }), sgd), broken, "a loop that never ends")
}
