package optlab

import (
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/parallel"
)

// A Result holds the runs of an experiment.
type Result struct {
	Runs   []Run        // one for each optimizer and seed, optimizer by optimizer
	Trials *SweepResult // the short runs of TuneRates, or nil
}

// A Group is the runs of one optimizer, over its seeds.
type Group struct {
	Name string
	Runs []Run
}

// Groups returns each optimizer's runs, in the order given to [Train].
func (r *Result) Groups() []Group {
	var groups []Group
	for from, to := 0, 1; to <= len(r.Runs); to++ {
		if to == len(r.Runs) || r.Runs[to].Name != r.Runs[from].Name {
			groups = append(groups, Group{r.Runs[from].Name, r.Runs[from:to:to]})
			from = to
		}
	}
	return groups
}

// Group returns the runs of optimizer i, counted from 0.
func (r *Result) Group(i int) Group { return r.Groups()[i] }

// Medians returns, for each optimizer, the median over seeds of [Run.Final].
func (r *Result) Medians(q Quantity) Sample { return r.finals(q, Sample.Median) }

// Means is [Result.Medians] with the mean, which is what theory usually speaks of.
func (r *Result) Means(q Quantity) Sample { return r.finals(q, Sample.Mean) }

func (r *Result) finals(q Quantity, statistic func(Sample) float64) Sample {
	var values Sample
	for _, g := range r.Groups() {
		values = append(values, statistic(g.Final(q)))
	}
	return values
}

// Merge joins results, to be shown in one chart. Where two have an optimizer's
// name in common, the problem's name is added to it.
func Merge(results ...*Result) *Result {
	var groups []Group
	uses, problems := map[string]int{}, map[string]bool{}
	for _, r := range results {
		for _, g := range r.Groups() {
			groups = append(groups, g)
			uses[g.Name]++
			problems[g.Runs[0].Problem.Name] = true
		}
	}
	return regroup(groups, func(i int) string {
		switch name, problem := groups[i].Name, groups[i].Runs[0].Problem.Name; {
		case uses[name] == 1 || len(problems) == 1:
			return name
		case len(uses) == 1:
			return problem
		default:
			return problem + ": " + name
		}
	})
}

// regroup copies groups into one result, under new names.
func regroup(groups []Group, name func(i int) string) *Result {
	names := make([]string, len(groups))
	for i := range names {
		names[i] = name(i)
	}
	merged := &Result{}
	for i, name := range distinct(names) {
		for _, run := range groups[i].Runs {
			run.Name = name
			merged.Runs = append(merged.Runs, run)
		}
	}
	return merged
}

// Final returns [Run.Final] for each seed that was run.
func (g Group) Final(q Quantity) Sample {
	return g.Each(func(r Run) float64 { return r.Final(q) })
}

// Each returns f of each seed that was run. The calls go in parallel.
func (g Group) Each(f func(Run) float64) Sample {
	begun := g.begun()
	values := make(Sample, len(begun))
	parallel.For(len(begun), func(i int) { values[i] = f(begun[i]) })
	return values
}

func (g Group) begun() []Run {
	return slices.DeleteFunc(slices.Clone(g.Runs), func(r Run) bool { return len(r.K) == 0 })
}

// Over returns the recorded steps of the longest run and, at each, q over the
// seeds. Once a run has ended it counts with its last value, or with +Inf if it
// diverged; an interrupted run is left out. Both are nil if [Run.Series] is.
func (g Group) Over(q Quantity) (k []int, samples []Sample) {
	k, rows := g.aligned(q)
	for i := range k {
		var sample Sample
		for _, row := range rows {
			if i < len(row) {
				sample = append(sample, row[i])
			}
		}
		samples = append(samples, sample)
	}
	return k, samples
}

// Mean returns the recorded steps, and the mean of q over the seeds at each.
func (g Group) Mean(q Quantity) (k []int, mean Sample) {
	k, samples := g.Over(q)
	for _, sample := range samples {
		mean = append(mean, sample.Mean())
	}
	return k, mean
}

// aligned returns each run's series at the steps of the longest run.
func (g Group) aligned(q Quantity) (k []int, rows [][]float64) {
	runs := g.begun()
	for _, r := range runs {
		if len(k) == 0 || r.Steps() > k[len(k)-1] {
			k = r.K
		}
	}
	rows = make([][]float64, len(runs))
	parallel.For(len(runs), func(i int) { rows[i] = runs[i].seriesAt(q, k) })
	if len(rows) == 0 || rows[0] == nil {
		return nil, nil
	}
	return k, rows
}

func (r Run) seriesAt(q Quantity, steps []int) []float64 {
	series := r.Series(q)
	if series == nil || slices.Equal(r.K, steps) {
		return series
	}
	var values []float64
	for _, k := range steps {
		after, _ := slices.BinarySearch(r.K, k+1)
		value := series[max(after-1, 0)]
		if k > r.Steps() {
			if r.Status == Interrupted || r.Status == Running {
				break
			}
			if r.Status == Diverged && !q.higherIsBetter {
				value = math.Inf(1)
			}
		}
		values = append(values, value)
	}
	return values
}
