package compare

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// An Outcome is what a [Race] found.
type Outcome struct {
	Optimizers []Score // by test loss, best first
	Baselines  []Score // a constant, and a linear model
	Data       optlab.Description

	Result      *optlab.Result      // the runs, in the order in which the optimizers were given
	Trials      *optlab.SweepResult // the short runs, whose held-out rows are the validation rows
	PostMortems []optlab.Diagnosis  // of the runs that went badly

	setup
	tuned       []float64 // each rival's rate
	trialFaults []optlab.Diagnosis
}

// A Score holds medians over the seeds. A regression's losses are ½ the squared
// error, in standard deviations of the target. What does not apply is NaN.
type Score struct {
	Name         string
	Rate         float64
	TrainLoss    float64
	TestLoss     float64
	TestAccuracy float64
	TestRMSE     float64 // in the target's unit
	Diverged     int     // seeds

	best, worst float64 // test loss
}

// tune gives each rival the rate with the lowest validation loss after a short run.
func (o *Outcome) tune(ctx context.Context) (err error) {
	data, seeds := o.data.Subsample(trialRows).Validation(validationShare), 1
	if o.small() {
		seeds = 2
	}
	o.Trials, err = optlab.Sweep("rate", rates, func(rate float64) optlab.Experiment {
		return o.experiment(data, o.trialSteps, func(int) float64 { return rate }).Seeds(seeds).RecordAt().Record(optlab.HeldOutLoss)
	}).Run(ctx)
	for i := 0; i < len(o.rivals) && err == nil && ctx.Err() == nil; i++ {
		o.tuned = append(o.tuned, o.bestRate(i))
	}
	return err
}

// bestRate passes over the rate just below one that diverged: that close to the
// limit a short trial may survive, where a long run or another seed does not.
func (o *Outcome) bestRate(rival int) float64 {
	losses, best := o.Trials.Medians(optlab.HeldOutLoss, rival), 0
	for c := range losses {
		if diverged(o.Trials.Cells[min(c+1, len(losses)-1)].Group(rival)) > 0 {
			break
		}
		if losses[c] < losses[best] {
			best = c
		}
	}
	return rates[best]
}

func diverged(g optlab.Group) (seeds int) {
	for _, run := range g.Runs {
		if run.Status == optlab.Diverged {
			seeds++
		}
	}
	return seeds
}

func (o *Outcome) race(ctx context.Context) (err error) {
	records := 10
	if o.small() {
		records = 50
	}
	o.Result, err = o.experiment(o.data, o.steps, func(i int) float64 { return o.tuned[i] }).
		Seeds(o.seeds).RecordEvery(max(1, o.steps/records)).Record(optlab.HeldOutLoss).Run(ctx)
	if err != nil || ctx.Err() != nil {
		return err
	}
	for i, g := range o.Result.Groups() {
		o.Optimizers = append(o.Optimizers, o.score(g, o.tuned[i]))
	}
	slices.SortStableFunc(o.Optimizers, func(a, b Score) int { return cmp.Compare(a.TestLoss, b.TestLoss) })
	return nil
}

func (o *Outcome) score(g optlab.Group, rate float64) Score {
	test := g.Final(optlab.HeldOutLoss)
	s := Score{
		Name: g.Name, Rate: rate, TrainLoss: g.Final(optlab.TrainLoss).Median(), TestLoss: test.Median(),
		TestAccuracy: math.NaN(), TestRMSE: o.rmse(test.Median()), Diverged: diverged(g), best: test.Min(), worst: test.Max(),
	}
	if o.classifies() {
		s.TestAccuracy = g.Final(optlab.HeldOutAccuracy).Median()
	}
	return s
}

func (o *Outcome) rmse(loss float64) float64 {
	if o.classifies() || o.rows.Targets > 1 {
		return math.NaN()
	}
	return o.unit * math.Sqrt(2*loss)
}

func (o *Outcome) fitBaselines(ctx context.Context) error {
	linear := optlab.LeastSquares(o.data).Intercept()
	if o.classifies() {
		linear = optlab.SoftmaxRegression(o.data).Intercept()
	}
	// The penalty is scikit-learn's default. Without one, classes that a plane separates have no best fit.
	res, err := optlab.Train(linear.L2(1/float64(o.rows.Rows)), optlab.LBFGS(10).Named("linear")).Steps(150).RecordAt().Run(ctx)
	if err != nil || ctx.Err() != nil {
		return err
	}
	score := o.score(res.Group(0), math.NaN())
	unpenalised, err := optlab.At(linear, res.Runs[0].Theta)
	if err != nil {
		return err
	}
	score.TrainLoss = unpenalised.Loss()
	o.Baselines = []Score{o.constant(), score}
	return nil
}

// constant scores the model that ignores its inputs: it gives the training rows' mean, or their classes' shares.
func (o *Outcome) constant() Score {
	s := Score{Name: "constant", Rate: math.NaN(), TestAccuracy: math.NaN()}
	lossOf := func(y float64) float64 { return y * y / 2 * float64(o.rows.Targets) } // the mean is 0
	test := optlab.Sample(o.rows.HeldOut.Y)
	if o.classifies() {
		counts := make([]float64, o.outputs)
		for _, class := range o.rows.Y {
			counts[int(class)]++
		}
		// A class that only the test rows have counts as half a row, or its loss would be infinite.
		lossOf = func(class float64) float64 { return -math.Log(max(counts[int(class)], 0.5) / float64(o.rows.Rows)) }
		commonest := float64(floats.MaxIdx(counts))
		s.TestAccuracy = float64(test.Count(func(class float64) bool { return class == commonest })) / float64(len(test))
	}
	s.TrainLoss, s.TestLoss = optlab.Sample(o.rows.Y).Map(lossOf).Mean(), test.Map(lossOf).Mean()
	s.TestRMSE, s.best, s.worst = o.rmse(s.TestLoss), s.TestLoss, s.TestLoss
	return s
}

// examine diagnoses each rival's worst run if it went badly: it diverged, or
// gained under half as much on the constant as the best rival did. On small
// data it does the same for the trials that first failed as the rate rose.
func (o *Outcome) examine(ctx context.Context) error {
	constant := o.Baselines[0].TrainLoss
	best := slices.MinFunc(o.Optimizers, func(a, b Score) int { return cmp.Compare(a.TrainLoss, b.TrainLoss) }).TrainLoss
	for i, g := range o.Result.Groups() {
		if err := diagnose(ctx, &o.PostMortems, g, min((constant+best)/2, constant)); err != nil {
			return err
		}
		for _, cell := range o.Trials.Cells {
			if before := len(o.trialFaults); o.small() && before < 3 && cell.At[0] > o.tuned[i] {
				trial := cell.Group(i)
				trial.Name += " at rate " + number(cell.At[0])
				if err := diagnose(ctx, &o.trialFaults, trial, 0.95*constant); err != nil {
					return err
				} else if len(o.trialFaults) > before {
					break
				}
			}
		}
	}
	return nil
}

// diagnose adds the post-mortem of a group's worst run, if its training loss is above a limit.
func diagnose(ctx context.Context, to *[]optlab.Diagnosis, g optlab.Group, limit float64) error {
	losses := g.Final(optlab.TrainLoss)
	worst := floats.MaxIdx(losses)
	if losses[worst] <= limit && g.Runs[worst].Status != optlab.Diverged || ctx.Err() != nil {
		return nil
	}
	d, err := g.Runs[worst].Diagnose()
	d.Run = g.Name
	*to = append(*to, d)
	return err
}

// MarshalJSON writes the scores and how the data was read. A loss that is not finite is null.
func (o *Outcome) MarshalJSON() ([]byte, error) {
	type entry struct {
		Name         string   `json:"name"`
		Rate         *float64 `json:"rate,omitempty"`
		TrainLoss    *float64 `json:"train_loss"`
		TestLoss     *float64 `json:"test_loss"`
		TestAccuracy *float64 `json:"test_accuracy,omitempty"`
		TestRMSE     *float64 `json:"test_rmse,omitempty"`
		Diverged     bool     `json:"diverged"`
	}
	entries := func(scores []Score) (list []entry) {
		for _, s := range scores {
			list = append(list, entry{s.Name, ifFinite(s.Rate), ifFinite(s.TrainLoss), ifFinite(s.TestLoss), ifFinite(s.TestAccuracy), ifFinite(s.TestRMSE), s.Diverged > 0})
		}
		return list
	}
	return json.Marshal(struct {
		Optimizers []entry  `json:"optimizers"`
		Baselines  []entry  `json:"baselines"`
		Task       string   `json:"task"`
		Target     string   `json:"target"`
		Notes      []string `json:"notes"`
	}{entries(o.Optimizers), entries(o.Baselines), o.Data.Task, o.Data.Target.Name, slices.Concat([]string{}, o.Data.Notes, o.cautions())})
}

func ifFinite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
