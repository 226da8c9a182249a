package plots

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// WorkedStep shows step k of a run, counted from 0, as one would work it by hand:
// each line of the rule's formula, with the run's numbers in it. It follows both
// coordinates of a problem that has two, and otherwise the one with the largest
// gradient. It knows SGD, Momentum, Nesterov, IAG, SAG, AdaGrad, the RMSProps, the
// Adams and DeltaBarDelta. The text is plain, and needs no typesetting.
func WorkedStep(r optlab.Run, k int) Sheet {
	switch {
	case k < 0 || k >= r.Steps():
		return Sheet{err: errorf("WorkedStep: %q has no step %d: it took %d, counted from 0", r.Name, k, r.Steps())}
	case r.Rule.Custom || r.Rule.Modified || formulas[r.Rule.Name] == nil:
		return Sheet{err: errorf("WorkedStep: the formula of %q is not known: use a plain first-order rule, with no clipping, scaling, weight decay, averaging or AlphaBy", r.Name)}
	}
	again, err := r.Repeat(k, k+1)
	if err != nil {
		return Sheet{err: err}
	}
	last := len(again.K) - 1
	coordinates := []int{0, 1}[:min(r.Problem.Dim, 2)]
	if sizes := optlab.Sample(again.Snapshots(optlab.Gradients)[last]).Map(math.Abs); r.Problem.Dim > 2 {
		coordinates = []int{max(slices.Index(sizes, sizes.Max()), 0)}
	}
	headers, rows := []string{"formula"}, [][]any(nil)
	for _, j := range coordinates {
		w := working{run: again, at: last, coordinate: j, k: k}
		w.given("θ before the step", again.Path[last-1][j])
		formulas[r.Rule.Name](&w)
		for i, line := range w.lines {
			if i == len(rows) {
				rows = append(rows, []any{line[0]})
			}
			rows[i] = append(rows[i], line[1])
		}
		headers = append(headers, "for "+theta(j))
	}
	table := Table(headers...).Title(fmt.Sprintf("Step %d of %s", k, r.Name))
	for _, row := range rows {
		table = table.Row(row...)
	}
	return table.Note("Numbers are rounded to five digits. Each result is the one that the run computed.")
}

// A working is the lines of one step for one coordinate.
type working struct {
	run               optlab.Run
	at, coordinate, k int // at is the record that follows the step
	lines             [][2]string
}

func (w *working) given(formula string, value float64) {
	w.lines = append(w.lines, [2]string{formula, chart.Number(value, 5)})
}

// line adds a formula, and the same with a value in place of each # of the pattern.
func (w *working) line(formula string, result float64, pattern string, values ...float64) {
	for _, v := range values {
		text := chart.Number(v, 5)
		if v < 0 || strings.Contains(text, "×") {
			text = "(" + text + ")"
		}
		pattern = strings.Replace(pattern, "#", text, 1)
	}
	w.lines = append(w.lines, [2]string{formula, pattern + " = " + chart.Number(result, 5)})
}

// state returns a vector's entry before and after the step.
func (w *working) state(what optlab.Snapshot) (before, after float64) {
	vectors := w.run.Snapshots(what)
	return vectors[w.at-1][w.coordinate], vectors[w.at][w.coordinate]
}

func (w *working) constant(name string) float64 { return w.run.Rule.Constants[name] }
func (w *working) rate() float64                { return w.run.Rate[w.at] }

func (w *working) gradient(formula string) float64 {
	_, g := w.state(optlab.Gradients)
	w.given(formula, g)
	return g
}

// lookAhead is gradient for Nesterov's rules.
func (w *working) lookAhead() float64 {
	theta, _ := w.state(optlab.Iterates)
	v, _ := w.state(optlab.State("v"))
	w.line("look ahead to θ + αv", theta+w.constant("alpha")*v, "# + # · #", theta, w.constant("alpha"), v)
	return w.gradient("g = the gradient at θ + αv")
}

// move adds the last line, whose pattern follows the old θ.
func (w *working) move(formula, pattern string, values ...float64) {
	before, after := w.state(optlab.Iterates)
	w.line("θ ← θ "+formula, after, "# "+pattern, append([]float64{before}, values...)...)
}

func (w *working) velocity(g float64) {
	before, after := w.state(optlab.State("v"))
	w.line("v ← αv − εg", after, "# · # − # · #", w.constant("alpha"), before, w.rate(), g)
	w.move("+ v", "+ #", after)
}

// meanSquare adds the running average of g² with the decay rate of that symbol and name.
func (w *working) meanSquare(g float64, symbol, name string) float64 {
	before, after := w.state(optlab.State("r"))
	w.line("r ← "+symbol+"r + (1 − "+symbol+")g²", after, "# · # + # · #²", w.constant(name), before, 1-w.constant(name), g)
	return after
}

func (w *working) scaledMove(g, r float64) {
	w.move("− εg/(√r + δ)", "− # · # / (√# + #)", w.rate(), g, r, w.constant("delta"))
}

func (w *working) scaledVelocity(g float64) {
	r := w.meanSquare(g, "ρ", "rho")
	before, after := w.state(optlab.State("v"))
	w.line("v ← αv − εg/(√r + δ)", after, "# · # − # · # / (√# + #)", w.constant("alpha"), before, w.rate(), g, r, w.constant("delta"))
	w.move("+ v", "+ #", after)
}

const atTheta = "g = the gradient at θ"

var formulas = map[string]func(w *working){
	"SGD":             func(w *working) { w.move("− εg", "− # · #", w.rate(), w.gradient(atTheta)) },
	"IAG":             aggregated,
	"SAG":             aggregated,
	"Momentum":        func(w *working) { w.velocity(w.gradient(atTheta)) },
	"Nesterov":        func(w *working) { w.velocity(w.lookAhead()) },
	"AdaGrad":         adaGrad,
	"RMSProp":         func(w *working) { g := w.gradient(atTheta); w.scaledMove(g, w.meanSquare(g, "ρ", "rho")) },
	"RMSPropMomentum": func(w *working) { w.scaledVelocity(w.gradient(atTheta)) },
	"RMSPropNesterov": func(w *working) { w.scaledVelocity(w.lookAhead()) },
	"Adam":            adam,
	"AdamW":           adam,
	"DeltaBarDelta":   deltaBarDelta,
}

func aggregated(w *working) {
	w.move("− εg", "− # · #", w.rate(), w.gradient("g = the mean of the stored gradients, with the new one"))
}

func adaGrad(w *working) {
	g := w.gradient(atTheta)
	before, after := w.state(optlab.State("r"))
	if w.k == 0 {
		before = w.constant("r0")
	}
	w.line("r ← r + g²", after, "# + #²", before, g)
	w.scaledMove(g, after)
}

func adam(w *working) {
	g, beta1, beta2, t := w.gradient(atTheta), w.constant("beta1"), w.constant("beta2"), float64(w.k+1)
	before, m := w.state(optlab.State("m"))
	w.line("m ← β₁m + (1 − β₁)g", m, "# · # + # · #", beta1, before, 1-beta1, g)
	r := w.meanSquare(g, "β₂", "beta2")
	mHat, rHat := m/(1-math.Pow(beta1, t)), r/(1-math.Pow(beta2, t))
	w.line("m̂ = m/(1 − β₁^t), with t = k + 1", mHat, "# / (1 − #^#)", m, beta1, t)
	w.line("r̂ = r/(1 − β₂^t)", rHat, "# / (1 − #^#)", r, beta2, t)
	if theta, _ := w.state(optlab.Iterates); w.run.Rule.Name == "AdamW" {
		w.move("− ελθ − εm̂/(√r̂ + δ)", "− # · # · # − # · # / (√# + #)", w.rate(), w.constant("lambda"), theta, w.rate(), mHat, rHat, w.constant("delta"))
		return
	}
	w.move("− εm̂/(√r̂ + δ)", "− # · # / (√# + #)", w.rate(), mHat, rHat, w.constant("delta"))
}

func deltaBarDelta(w *working) {
	previous, _ := w.state(optlab.State("bar"))
	w.given("the gradient of the step before", previous)
	g, factor := w.gradient(atTheta), 1.0
	if g*previous > 0 {
		factor = w.constant("grow")
	} else if g*previous < 0 {
		factor = w.constant("shrink")
	}
	before, gain := w.state(optlab.State("gain"))
	if w.k == 0 {
		before = 1
	}
	w.line("the gain grows if their signs agree, and shrinks if not", gain, "# · #", before, factor)
	w.move("− ε · gain · g", "− # · # · #", w.rate(), gain, g)
}
