package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// Results is a table of the optimizers, best first: the final loss and its spread
// over the seeds, the steps, the cost and how the runs ended. Given quantities,
// it shows those in place of the loss, and ranks by the first.
func Results(res *optlab.Result, quantities ...optlab.Quantity) Sheet {
	if res == nil || len(res.Runs) == 0 {
		return Sheet{err: errorf("Results: the result has no runs: get one from Run or MustRun")}
	}
	if len(quantities) == 0 {
		quantities = []optlab.Quantity{optlab.TrainLoss}
	}
	groups := res.Groups()
	seeded := len(groups) < len(res.Runs)
	headers := []string{"optimizer"}
	for i, q := range quantities {
		if headers = append(headers, "final "+q.String()); i == 0 && seeded {
			headers = append(headers, "middle 80%")
		}
	}
	type ranked struct {
		score float64 // lower is better
		row   []any
	}
	var rows []ranked
	for _, g := range groups {
		r := ranked{row: []any{g.Name}}
		for i, q := range quantities {
			finals := g.Final(q)
			if r.row = append(r.row, finals.Median()); i > 0 {
				continue
			}
			if r.score = finals.Median(); q.HigherIsBetter() {
				r.score = -r.score
			}
			if seeded {
				r.row = append(r.row, chart.Number(finals.Quantile(0.1), 3)+" to "+chart.Number(finals.Quantile(0.9), 3))
			}
		}
		if math.IsNaN(r.score) || 2*count(g.Runs, optlab.Diverged) >= len(g.Runs) {
			r.score = math.Inf(1)
		}
		steps := g.Each(func(r optlab.Run) float64 { return float64(r.Steps()) })
		cost := g.Each(func(r optlab.Run) float64 { return float64(r.Cost[len(r.Cost)-1]) })
		r.row = append(r.row, math.Round(steps.Median()), math.Round(cost.Median()),
			statuses(g.Runs, optlab.Diverged, optlab.Interrupted, optlab.Converged, optlab.Finished, optlab.Running))
		rows = append(rows, r)
	}
	slices.SortStableFunc(rows, func(a, b ranked) int { return cmp.Compare(a.score, b.score) })
	table := Table(append(headers, "steps", "cost", "status")...)
	for _, r := range rows {
		table = table.Row(r.row...)
	}
	if seeded {
		return table.Note("Medians over the seeds. Cost counts term evaluations.")
	}
	return table.Note("Cost counts term evaluations.")
}

// PostMortem is a table of why each optimizer went as it did, and what to try.
// Of several seeds it examines the one that ended highest. See [optlab.Run.Diagnose].
func PostMortem(res *optlab.Result) Sheet {
	if res == nil || len(res.Runs) == 0 {
		return Sheet{err: errorf("PostMortem: the result has no runs: get one from Run or MustRun")}
	}
	table := Table("optimizer", "cause", "evidence", "try").Title("Post-mortem")
	for _, g := range res.Groups() {
		worst := g.Runs[0]
		if runs := begun(g.Runs); len(runs) > 0 {
			worst = slices.MaxFunc(runs, byFinalLoss)
		}
		d, err := worst.Diagnose()
		if err != nil {
			return Sheet{err: err}
		}
		table = table.Row(g.Name, d.Cause, d.Evidence, capital(d.Try))
	}
	if len(res.Groups()) < len(res.Runs) {
		table = table.Note("Each row is about the seed that ended highest.")
	}
	return table
}

func byFinalLoss(a, b optlab.Run) int {
	return cmp.Compare(a.Loss[len(a.Loss)-1], b.Loss[len(b.Loss)-1])
}
