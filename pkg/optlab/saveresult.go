package optlab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/optlab-go/optlab/internal/parallel"
)

// keptFacts is what was worked out from a run's problem when the run was saved.
type keptFacts struct {
	family string
	finals map[string]float64
	model  func(theta []float64) (*Model, error) // nil unless the problem was fitted to data
}

// family is the optimizer's name without any of its settings.
func (r Run) family() string {
	if r.plan == nil {
		return r.kept.family
	}
	return r.plan.optimizer.family()
}

type savedResult struct {
	Runs   []savedRun  `json:"runs"`
	Trials *savedSweep `json:"trials,omitempty"`
}

type savedSweep struct {
	Axes  []savedAxis   `json:"axes"`
	Cells []savedResult `json:"cells"` // the last axis varies fastest
}

type savedAxis struct {
	Name   string `json:"name"`
	Values exact  `json:"values"`
}

type savedInfo struct {
	Name  string `json:"name"`
	Dim   int    `json:"dim"`
	Terms int    `json:"terms"`
}

type savedRule struct {
	Name      string             `json:"name"`
	Custom    bool               `json:"custom"`
	Rate      float64            `json:"rate"`
	Constants map[string]float64 `json:"constants"`
	Modified  bool               `json:"modified"`
}

type savedRun struct {
	Name    string    `json:"name"`
	Family  string    `json:"family"`
	Seed    int       `json:"seed"`
	Status  string    `json:"status"`
	Problem savedInfo `json:"problem"`
	Rule    savedRule `json:"rule"`

	Theta     exact              `json:"theta"`
	K         []int              `json:"k"`
	Cost      []int              `json:"cost"`
	Loss      exact              `json:"loss"`
	Rate      exact              `json:"rate"`
	Estimated bool               `json:"estimated"`
	Series    map[string]exact   `json:"series,omitempty"`
	Finals    map[string]exact   `json:"finals,omitempty"`    // one number each
	Snapshots map[string][]exact `json:"snapshots,omitempty"` // a vector for each record
	States    map[string][]exact `json:"states,omitempty"`

	Model   *savedModel `json:"model,omitempty"`
	NoModel string      `json:"no_model,omitempty"` // why a fitted model is absent
}

// Save writes the runs to a file, whole or not at all, so that they outlive
// their cell. It replaces only a file that optlab saved.
//
// A file cannot hold a problem, which may be your own function. So the file
// keeps each run's history, its [Run.Model], and the final value of each
// recorded quantity and of the losses, accuracies and gradient norm. What needs
// the problem itself, such as [Run.Diagnose], says so on a loaded run.
func (r *Result) Save(path string) (err error) {
	defer catch(&err, "Save")
	saved := r.saved()
	return savedFile{Result: &saved}.write(path)
}

// Save is [Result.Save] for a sweep.
func (s *SweepResult) Save(path string) (err error) {
	defer catch(&err, "Save")
	return savedFile{Sweep: s.saved()}.write(path)
}

// LoadResult reads what [Result.Save] wrote.
func LoadResult(path string) (*Result, error) {
	return load(path, func(f savedFile) (*Result, error) { return f.Result.restore() })
}

// LoadSweep reads what [SweepResult.Save] wrote.
func LoadSweep(path string) (*SweepResult, error) {
	return load(path, func(f savedFile) (*SweepResult, error) { return f.Sweep.restore() })
}

func (r *Result) saved() savedResult {
	s := savedResult{make([]savedRun, len(r.Runs)), r.Trials.saved()}
	parallel.For(len(r.Runs), func(i int) { s.Runs[i] = r.Runs[i].saved() })
	return s
}

func (s *SweepResult) saved() *savedSweep {
	if s == nil {
		return nil
	}
	saved := &savedSweep{}
	for _, axis := range s.Axes {
		saved.Axes = append(saved.Axes, savedAxis{axis.Name, axis.Values})
	}
	for _, cell := range s.Cells {
		saved.Cells = append(saved.Cells, cell.saved())
	}
	return saved
}

func (r Run) saved() savedRun {
	s := savedRun{
		Name: r.Name, Family: r.family(), Seed: r.Seed, Status: r.Status.String(), Problem: savedInfo(r.Problem), Rule: savedRule(r.Rule),
		Theta: r.Theta, K: r.K, Cost: r.Cost, Loss: r.Loss, Rate: r.Rate, Estimated: r.Estimated,
		Series: map[string]exact{}, Finals: map[string]exact{}, Snapshots: map[string][]exact{}, States: map[string][]exact{},
	}
	for name, values := range r.series {
		if s.Series[name] = values; len(values) > 0 {
			s.Finals[name] = values[len(values)-1:]
		}
	}
	for what, vectors := range r.snapshots {
		into := s.Snapshots
		if what.isState {
			into = s.States
		}
		for _, v := range vectors {
			into[what.name] = append(into[what.name], v)
		}
	}
	for name, value := range r.kept.finals {
		s.Finals[name] = exact{value}
	}
	if p, err := r.At(r.Theta); err == nil {
		s.measure(r, p)
	}
	if m, err := r.Model(); err == nil {
		if s.Model, err = m.saved(); err != nil {
			s.NoModel = err.Error()
		}
	} else if cause := errors.Unwrap(err); r.kept.model != nil && cause != nil {
		s.NoModel = cause.Error()
	}
	return s
}

// measure adds what a loaded run could not work out, unless that would take far longer than a run.
func (s *savedRun) measure(r Run, end Point) {
	o := end.objective
	pathCost := float64(len(r.Path)) * float64(o.size()) * float64(o.info.Dim)
	for _, q := range []Quantity{TrainLoss, Excess, GradNorm, Accuracy, ErrorRate, HeldOutLoss, HeldOutAccuracy} {
		_, recorded := s.Series[q.name]
		if q.check(o) != nil || q.name == Excess.name && !recorded && o.solveCost > 1e11 {
			continue
		}
		s.Finals[q.name] = exact{q.measure(end)}
		if !recorded && (q.name == Excess.name || q.name != TrainLoss.name && pathCost < 1e6) {
			if values := r.Series(q); values != nil {
				s.Series[q.name] = values
			}
		}
	}
}

func (s *savedResult) restore() (r *Result, err error) {
	if s == nil {
		return nil, nil
	}
	r = &Result{Runs: make([]Run, len(s.Runs))}
	for i, run := range s.Runs {
		if r.Runs[i], err = run.restore(); err != nil {
			return nil, fmt.Errorf("run %d: %w", i+1, err)
		}
	}
	r.Trials, err = s.Trials.restore()
	return r, err
}

func (s *savedSweep) restore() (*SweepResult, error) {
	if s == nil {
		return nil, nil
	}
	sweep, points := &SweepResult{}, 1
	for _, axis := range s.Axes {
		sweep.Axes, points = append(sweep.Axes, Axis{axis.Name, axis.Values}), min(points*len(axis.Values), maxRuns+1)
	}
	if points != len(s.Cells) || points == 0 {
		return nil, fmt.Errorf("a sweep of %d points has %d results", points, len(s.Cells))
	}
	for i, cell := range s.Cells {
		result, err := cell.restore()
		if err != nil {
			return nil, err
		}
		at := make([]float64, len(s.Axes))
		for a, axis := range slices.Backward(s.Axes) {
			at[a], i = axis.Values[i%len(axis.Values)], i/len(axis.Values)
		}
		sweep.Cells = append(sweep.Cells, Cell{at, result})
	}
	return sweep, nil
}

func (s savedRun) restore() (r Run, err error) {
	r = Run{
		Name: s.Name, Seed: s.Seed, Theta: s.Theta, Problem: Info(s.Problem), Rule: RuleInfo(s.Rule),
		K: s.K, Cost: s.Cost, Loss: s.Loss, Rate: s.Rate, Estimated: s.Estimated,
		series: map[string][]float64{}, snapshots: map[Snapshot][][]float64{},
		kept: keptFacts{family: s.Family, finals: map[string]float64{}},
	}
	expect := func(what string, n, want int) {
		if n != want {
			err = cmp.Or(err, fmt.Errorf("%s has %d entries, want %d", what, n, want))
		}
	}
	for r.Status.String() != s.Status {
		if r.Status++; r.Status > Interrupted {
			return r, fmt.Errorf("the status %q is not known", s.Status)
		}
	}
	if len(s.K) > 0 {
		expect("theta", len(s.Theta), s.Problem.Dim)
	}
	expect("cost", len(s.Cost), len(s.K))
	expect("loss", len(s.Loss), len(s.K))
	expect("rate", len(s.Rate), len(s.K))
	for name, values := range s.Series {
		expect(name, len(values), len(s.K))
		r.series[name] = values
	}
	for name, value := range s.Finals {
		if expect(name, len(value), 1); err == nil {
			r.kept.finals[name] = value[0]
		}
	}
	for isState, all := range map[bool]map[string][]exact{false: s.Snapshots, true: s.States} {
		for name, vectors := range all {
			what := Snapshot{name, isState}
			expect(name, len(vectors), len(s.K))
			for _, v := range vectors {
				r.snapshots[what] = append(r.snapshots[what], v)
			}
		}
	}
	r.Path = r.snapshots[Iterates]
	for _, theta := range r.Path {
		expect("an iterate", len(theta), s.Problem.Dim)
	}
	if s.Model != nil && err == nil {
		r.kept.model = s.Model.restore
		_, err = r.Model()
	} else if s.NoModel != "" {
		r.kept.model = func([]float64) (*Model, error) {
			return nil, errorf("the run %q was saved without its model, as %w: use optlab.At(problem, run.Theta) and Point.Model", s.Name, errors.New(s.NoModel))
		}
	}
	return r, err
}
