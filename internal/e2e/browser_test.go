//go:build unix

package e2e

import (
	"fmt"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/optlab-go/optlab/internal/browsertest"
)

const chartCall = `plots.Loss(optlab.Train(optlab.Rosenbrock(), optlab.Adam(0.05).Named("rival")).Steps(200).MustRun()).LogY().Show()`

// explorable is the start of a notebook with maths and each kind of interactive
// chart. Like a student's first, it imports nothing.
var explorable = []string{
	`# Charts of $\theta_k$`,
	"%%\n" + chartCall,
	`%%
plots.Slider("rate", []float64{0.01, 0.02, 0.04}, func(rate float64) plots.Chart {
	return plots.Loss(optlab.Train(optlab.Rosenbrock(), optlab.Adam(rate)).Steps(100).MustRun())
}).Show()`,
	"%%\n" + `plots.Paths(optlab.Train(optlab.Rosenbrock(), optlab.Momentum(1e-3, 0.9)).Steps(30).MustRun()).Replay().Show()`,
}

// explore does with the charts of explorable what a reader would. chart
// returns the selector of a cell's chart, and runs the cell if need be.
func explore(t *testing.T, p *browsertest.Page, chart func(cell int) string) {
	t.Helper()
	p.Find("mjx-container")
	drawing := func(sel string) string {
		return fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.getAttribute("d")).join()`, sel+" svg path")
	}

	loss := chart(1) + "[data-live]"
	must(t, p.Find(loss+" svg").Hover())
	p.Until(fmt.Sprintf(`(tip => tip.checkVisibility() && tip.textContent.includes("rival"))(document.querySelector(%q))`, loss+" .optlab-tip"))

	slider := chart(2) + "[data-live]"
	knob := p.Find(slider + " input[type=range]")
	before := p.JS(drawing(slider))
	must(t, knob.Type(input.ArrowRight))
	p.Until(fmt.Sprintf(`document.querySelector(%q).textContent === "0.04"`, slider+" output"))
	if p.JS(drawing(slider)) == before {
		t.Error("the slider moved, and the chart did not")
	}

	replay := chart(3) + "[data-live]"
	play := p.Find(replay + " button[aria-label=Play]")
	whole := p.JS(drawing(replay))
	must(t, play.Click(proto.InputMouseButtonLeft, 1))
	p.Until(fmt.Sprintf(`%s !== %q`, drawing(replay), whole))
	p.Until(fmt.Sprintf(`(i => i.value > 2)(document.querySelector(%q))`, replay+" input[type=range]"))

	if outside := p.Outside(); len(outside) > 0 {
		t.Errorf("the page asked the network for %q", outside)
	}
}

// A lab is a notebook open in JupyterLab.
type lab struct {
	*browsertest.Page
	t testing.TB
}

func (lab) cell(i int) string {
	return fmt.Sprintf(`.jp-Notebook .jp-Cell[data-windowed-list-index="%d"]`, i)
}

// run presses Shift-Enter in a cell, and returns the selector of its output.
func (l lab) run(i int) string {
	l.t.Helper()
	l.awaitKernel()
	must(l.t, l.Find(l.cell(i)+" .cm-content").Focus(), l.KeyActions().Press(input.ShiftLeft).Type(input.Enter).Do())
	return l.cell(i) + " .jp-OutputArea"
}

func (l lab) chart(i int) string { return l.run(i) + " .optlab-chart" }

// shows waits for text to appear in an element.
func (l lab) shows(selector, text string) {
	l.t.Helper()
	l.Until(fmt.Sprintf(`document.querySelector(%q)?.textContent.includes(%q)`, selector, text))
}

func (l lab) awaitKernel() {
	l.t.Helper()
	// A cell that is run before the kernel is attached is silently skipped.
	l.Until(`/Go \(optlab\) \| (Idle|Unknown)/.test(document.querySelector("#jp-main-statusbar")?.textContent)`)
}
