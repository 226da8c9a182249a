package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optlab-go/optlab/pkg/optlab"
	"github.com/optlab-go/optlab/pkg/plots"
)

func number(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// Table has the test scores, best first, and the baselines below them.
func (o *Outcome) Table() plots.Sheet {
	measure, note := "test accuracy", "Losses are cross-entropies."
	if !o.classifies() {
		measure, note = "test RMSE", "Losses are ½ the squared error in standard deviations of the target; the RMSE is in its own unit."
	}
	sheet := plots.Table("optimizer", "rate", "training loss", "test loss", "over the seeds", measure, "diverged")
	for i, s := range slices.Concat(o.Optimizers, o.Baselines) {
		var score any = s.TestRMSE
		if o.classifies() {
			score = fmt.Sprintf("%.1f%%", 100*s.TestAccuracy)
		} else if math.IsNaN(s.TestRMSE) {
			score = ""
		}
		if i < len(o.Optimizers) {
			sheet = sheet.Row(s.Name, s.Rate, s.TrainLoss, s.TestLoss, fmt.Sprintf("%.3g to %.3g", s.best, s.worst), score, fmt.Sprintf("%d of %d", s.Diverged, o.seeds))
		} else {
			sheet = sheet.Row(s.Name+" baseline", "", s.TrainLoss, s.TestLoss, "", score, "")
		}
	}
	return sheet.Note(fmt.Sprintf("Medians over the seeds, on %d test rows. %s", o.rows.HeldOut.Rows, note))
}

// cautions are what a reader should know before trusting the order.
func (o *Outcome) cautions() (notes []string) {
	first := o.Optimizers[0]
	if len(o.Optimizers) > 1 && o.seeds > 1 && o.Optimizers[1].best <= first.worst {
		notes = append(notes, fmt.Sprintf("The test losses of %s and %s overlap from seed to seed, so their order may be chance.", first.Name, o.Optimizers[1].Name))
	}
	for _, baseline := range o.Baselines {
		if baseline.TestLoss <= first.TestLoss {
			notes = append(notes, fmt.Sprintf("No net has a lower test loss than the %s baseline: try fewer epochs, a smaller net or more rows.", baseline.Name))
			break
		}
	}
	for _, s := range o.Optimizers {
		if s.Rate == rates[0] || s.Rate == rates[len(rates)-1] {
			notes = append(notes, fmt.Sprintf("The rate of %s is at an end of the range that was tried, so a better one may lie beyond.", s.Name))
		}
	}
	return notes
}

func (o *Outcome) method() string {
	inputs := "The inputs are left between 0 and 1."
	if o.scaled {
		inputs = "The inputs are standardized."
	}
	return fmt.Sprintf("The %s (%s) is trained on %d rows for %d steps, in batches of %d: %.3g epochs. %s The rate falls in a line to %g%% of its start.",
		strings.TrimSuffix(o.Result.Runs[0].Problem.Name, " on "+o.rows.Name), o.activation, o.rows.Rows, o.steps, o.batch,
		float64(o.steps)/float64(o.stepsPerEpoch()), inputs, 100*finalFactor)
}

// String is the outcome for a terminal: how the data was read, the table and the post-mortems.
func (o *Outcome) String() string {
	lines := []string{o.Data.Headline()}
	for _, note := range o.Data.Notes {
		lines = append(lines, "- "+note)
	}
	lines = append(append(lines, "", o.method(), "", strings.TrimRight(o.Table().String(), "\n")), o.cautions()...)
	for _, d := range o.PostMortems {
		lines = append(lines, d.String())
	}
	return strings.Join(lines, "\n") + "\n"
}

// Report is the whole story on one page. Its Save writes HTML.
func (o *Outcome) Report() plots.Report {
	page := plots.Page("Optimizers on " + o.Data.Name).Text(o.Data.Headline() + " " + o.method()).Heading("Test scores").Add(o.Table())
	if cautions := o.cautions(); cautions != nil {
		page = page.Text(strings.Join(cautions, " "))
	}
	constant, linear := o.Baselines[0], o.Baselines[1]
	page = page.Heading("Curves").Add(plots.Panels(
		plots.Loss(o.Result).ByEpoch().LogY().Title("Training rows"),
		plots.Curves(o.Result, optlab.HeldOutLoss).ByEpoch().LogY().Title("Test rows").YLabel("test loss").HLine(linear.TestLoss, "linear"),
	))

	lowest := constant.TrainLoss
	for i := range o.rivals {
		lowest = min(lowest, o.Trials.Medians(optlab.HeldOutLoss, i).Min())
	}
	page = page.Heading("Sensitivity to the rate").
		Text(fmt.Sprintf("Each rate had trials of %d steps, scored on %g%% of the training rows that were kept out of them. The lowest validation loss chose the rate, among those at least two places below any that diverged. No trial saw a test row.",
			o.trialSteps, 100*validationShare)).
		Add(plots.Sweep(o.Trials, optlab.HeldOutLoss).LogLog().Title("Validation loss after a short trial").YLabel("validation loss").
			YRange(max(lowest/1.5, 1e-12), 10*constant.TrainLoss).HLine(constant.TrainLoss, "constant"))

	page = page.Heading("Post-mortem")
	if o.PostMortems == nil {
		page = page.Text("No tuned run went badly: none diverged, and each gained at least half as much on the constant as the best did.")
	} else {
		page = page.Add(diagnoses(o.PostMortems))
	}
	if o.trialFaults != nil {
		page = page.Add(diagnoses(o.trialFaults).Title("Some trials that failed"))
	}
	if len(o.Data.Notes) > 0 {
		page = page.Heading("How the data was read")
	}
	for _, note := range o.Data.Notes {
		page = page.Text(note)
	}
	return page.Heading("The cell that repeats these runs").Code(o.Cell())
}

// Show displays the report below the cell, or prints it outside a notebook.
func (o *Outcome) Show() { o.Report().Show() }

func diagnoses(list []optlab.Diagnosis) plots.Sheet {
	sheet := plots.Table("run", "cause", "evidence", "try")
	for _, d := range list {
		sheet = sheet.Row(d.Run, string(d.Cause), d.Evidence, d.Try)
	}
	return sheet
}
