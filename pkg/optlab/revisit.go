package optlab

import (
	"slices"
	"sync/atomic"
)

// The methods here go back from a finished run to its problem.

// At returns the point theta of the run's problem: r.At(r.Theta) is where it ended.
func (r Run) At(theta []float64) (Point, error) {
	if r.plan == nil {
		return Point{}, errorf("the run %q does not carry its problem, as a saved run cannot: use optlab.At(problem, run.Theta), or run the experiment again", r.Name)
	}
	return At(r.plan.problem, theta)
}

// Model returns the trained model of a problem that was fitted to data.
func (r Run) Model() (*Model, error) {
	if r.kept.model != nil {
		return r.kept.model(r.Theta)
	}
	p, err := r.At(r.Theta)
	if err != nil {
		return nil, err
	}
	return p.Model()
}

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
