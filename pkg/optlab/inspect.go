package optlab

import (
	"slices"
	"sync/atomic"
)

// HigherIsBetter reports whether q is a score, such as an accuracy, and not a loss.
func (q Quantity) HigherIsBetter() bool { return q.higherIsBetter }

// Minimiser returns θ* of the run's problem. See [AtMinimum].
func (r Run) Minimiser() (Point, error) {
	if _, err := r.At(r.Theta); err != nil {
		return Point{}, err
	}
	return AtMinimum(r.plan.problem)
}

// Repeat runs again, with the same start and batches, up to the last of the
// given steps. At each of them it records θ, the gradient and the rule's state.
func (r Run) Repeat(steps ...int) (again Run, err error) {
	defer catch(&err, "Repeat")
	if _, err := r.At(r.Theta); err != nil {
		return Run{}, err
	}
	last := slices.Max(append([]int{1}, steps...))
	plans, err := Train(r.plan.problem, r.plan.optimizer).Steps(last).Record(Iterates, Gradients, AllState).RecordAt(steps...).plans(1)
	if err != nil {
		return Run{}, err
	}
	plans[0].name = r.Name
	return (&job{plan: plans[0], seed: r.Seed}).run(new(atomic.Int32), nil)
}

// Examples returns the rows that the run's model was fitted to, before any
// scaling or encoding: in the units that [Model.Predict] takes.
func (r Run) Examples() (*Examples, error) {
	if _, err := r.At(r.Theta); err != nil {
		return nil, err
	}
	if m, err := r.Model(); err != nil {
		return nil, err
	} else if hasCategories(m.recipe.origin.Features) {
		return nil, errorf("the rows of %s have categories, which are not numbers: use Data.Load for their one-hot form", r.Problem.Name)
	}
	f, ok := r.plan.problem.(Function)
	if !ok || f.fit == nil {
		return nil, errorf("%s does not carry its data: use Net.Fit", r.Problem.Name)
	}
	data := f.fit.data
	data.standardize, data.scaleTarget, data.factor, data.encoding = false, false, 1, Encoding{}
	return data.prepare()
}
