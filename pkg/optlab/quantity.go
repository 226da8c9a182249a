package optlab

import "math"

// A Quantity is a number that can be measured at any point of a problem. Record
// it with [Experiment.Record] and read it with [Run.Series]; get its final value
// with [Run.Final]; stop on it with [Experiment.Until]. Measuring never changes
// a run, and is not counted in its cost.
type Quantity struct {
	name           string
	measure        func(Point) float64
	needs          func(*objective) error
	higherIsBetter bool
}

// Quantities of any problem.
var (
	// TrainLoss is the objective J(θ). Every run records it, but only as an
	// estimate where the exact value would be slow. Asking for it makes it exact.
	TrainLoss = Quantity{name: "loss", measure: Point.Loss}
	// Excess is J(θ) − min J. Every run whose problem knows its minimum has it.
	Excess = Quantity{name: "excess error", measure: Point.Excess, needs: needsMinimum}
	// GradNorm is the length of the whole gradient.
	GradNorm = Quantity{name: "gradient norm", measure: func(p Point) float64 { return p.Grad().Norm() }}
	// GradNoise is the root of [Point.Noise]: how far one term's gradient typically is from the whole.
	GradNoise = Quantity{name: "gradient noise", measure: func(p Point) float64 { return math.Sqrt(p.Noise()) }}
)

// Quantities of a model fitted to data. The held-out rows are those set aside by [Data.HoldOut].
var (
	// Accuracy is the share of training rows whose class is predicted rightly.
	Accuracy = Quantity{"accuracy", func(p Point) float64 { return p.accuracy(false) }, needsData(true, false), true}
	// ErrorRate is the 0-1 loss on the training rows: 1 − Accuracy.
	ErrorRate = Quantity{"error rate", func(p Point) float64 { return 1 - p.accuracy(false) }, needsData(true, false), false}
	// HeldOutAccuracy is the validation accuracy.
	HeldOutAccuracy = Quantity{"held-out accuracy", func(p Point) float64 { return p.accuracy(true) }, needsData(true, true), true}
	// HeldOutLoss is the validation loss, without any L2 penalty.
	HeldOutLoss = Quantity{"held-out loss", Point.heldOutLoss, needsData(false, true), false}
)

// Measure is a quantity of your own, for which lower is better. It must not change or keep p.Theta.
func Measure(name string, measure func(p Point) float64) Quantity {
	return Quantity{name: name, measure: measure, needs: func(*objective) error {
		return need(name != TrainLoss.name && name != Excess.name, "Measure", "the name", name, "one that the library does not use")
	}}
}

func (q Quantity) String() string { return q.name }

// HigherIsBetter reports whether q is a score, such as an accuracy, and not a loss.
func (q Quantity) HigherIsBetter() bool { return q.higherIsBetter }

// check says whether the problem has this quantity.
func (q Quantity) check(o *objective) error {
	if q.measure == nil {
		return errorf("the quantity %q has no function: use one such as optlab.GradNorm, or Measure", q.name)
	}
	if q.needs == nil {
		return nil
	}
	return q.needs(o)
}

// better reports whether a is a better value than b. Anything beats NaN.
func (q Quantity) better(a, b float64) bool {
	if q.higherIsBetter {
		a, b = -a, -b
	}
	return a < b || math.IsNaN(b) && !math.IsNaN(a)
}

func needsMinimum(o *objective) error {
	if o.solve == nil {
		return errorf("the minimum of %s is not known, so it has no excess error: give it with Minimum, or use TrainLoss", o.info.Name)
	}
	return nil
}

func needsData(classes, heldOut bool) func(*objective) error {
	return func(o *objective) error {
		switch {
		case o.network == nil:
			return errorf("%s is not a model fitted to data: use Net.Fit", o.info.Name)
		case classes && o.network.data.Classes == nil:
			return errorf("%s has no accuracy, since its targets are numbers: use the loss, or Data.Classes", o.info.Name)
		case heldOut && o.network.data.HeldOut == nil:
			return errorf("%s has no held-out rows: set some aside with Data.HoldOut", o.info.Name)
		}
		return nil
	}
}

// A Snapshot is a whole vector that [Experiment.Record] can keep at each
// recorded step. Read it with [Run.Snapshots].
type Snapshot struct {
	name    string
	isState bool
}

// Vectors of any rule. For a problem of one or two parameters, every run keeps
// Iterates, Gradients and all of the rule's state unasked.
var (
	// Iterates is θ: the run's Path.
	Iterates = Snapshot{name: "iterates"}
	// Gradients is the gradient that the rule used in the step before.
	Gradients = Snapshot{name: "gradients"}
	// CoordinateRates is the rate that each coordinate had in the step before.
	CoordinateRates = Snapshot{name: "rates"}
	// AllState records every [State] of the rule.
	AllState = Snapshot{isState: true}
)

// State is the rule's vector s.Vec(name). Momentum rules have "v", adaptive
// rules "r", Adam also "m", aggregated rules "mean", and delta-bar-delta "gain" and "bar".
func State(name string) Snapshot { return Snapshot{name, true} }

func (s Snapshot) String() string { return s.name }

// A Recordable is a [Quantity] or a [Snapshot].
type Recordable interface{ addTo(*wishes) }

// wishes is what an experiment was asked to record.
type wishes struct {
	quantities []Quantity
	snapshots  []Snapshot
}

func (q Quantity) addTo(w *wishes) { w.quantities = append(w.quantities, q) }
func (s Snapshot) addTo(w *wishes) { w.snapshots = append(w.snapshots, s) }
