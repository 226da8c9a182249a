package main

import (
	"math"
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

type sizes map[string]int

// Calling work is what is timed. The function that it returns gives the loss
// afterwards, which is not.
type work func() (loss func() float64)

var workloadNames = []string{"incremental", "batch-logistic", "small-net", "digits-net", "fashion-net", "sweep", "landscape", "lstm"}

var workloads = map[string]struct {
	prepare func(sizes, options) work
	sizes   sizes
}{
	"incremental":    {incremental, sizes{"rows": 100_000, "cols": 32, "epochs": 5}},
	"batch-logistic": {batchLogistic, sizes{"rows": 50_000, "cols": 100, "steps": 100}},
	"small-net":      {smallNet, sizes{"rows": 256, "hidden": 32, "batch": 16, "steps": 20_000}},
	"digits-net":     {digitsNet, sizes{"hidden": 64, "batch": 32, "epochs": 30}},
	"fashion-net":    {fashionNet, sizes{"hidden": 128, "batch": 128, "epochs": 1}},
	"sweep":          {sweep, sizes{"rows": 1000, "cols": 16, "batch": 8, "steps": 5000, "rates": 16, "seeds": 16}},
	"landscape":      {landscape, sizes{"rows": 256, "hidden": 16, "grid": 101}},
	"lstm":           {lstm, sizes{"rows": 1024, "cols": 8, "hidden": 32, "length": 50, "batch": 32, "steps": 200}},
}

// batches is a pass over the rows in whole batches.
func (o options) batches(size int) optlab.Sampler {
	if o.inOrder {
		return optlab.Cyclic(size).DropLast()
	}
	return optlab.Reshuffled(size).DropLast()
}

// meanLoss returns a function that measures the runs' mean final loss.
func meanLoss(result *optlab.Result) func() float64 {
	return func() float64 {
		var losses optlab.Sample
		for _, run := range result.Runs {
			losses = append(losses, run.Final(optlab.TrainLoss))
		}
		return losses.Mean()
	}
}

func incremental(n sizes, o options) work {
	x, y := regression(n["rows"], n["cols"])
	data := loaded(optlab.FromFlat(len(y), x, y))
	return func() func() float64 {
		return meanLoss(optlab.Train(optlab.LeastSquares(data), optlab.SGD(1e-3)).Batches(o.batches(1)).Epochs(n["epochs"]).MustRun())
	}
}

func batchLogistic(n sizes, _ options) work {
	x, score := regression(n["rows"], n["cols"])
	labels := score.Map(func(y float64) float64 { return max(0, math.Copysign(1, y)) })
	data := loaded(optlab.FromFlat(len(labels), x, labels))
	return func() func() float64 {
		return meanLoss(optlab.Train(optlab.LogisticRegression(data), optlab.SGD(1)).Steps(n["steps"]).MustRun())
	}
}

// adam is the work of training a net for so many steps.
func adam(problem optlab.Problem, batches optlab.Sampler, steps int) work {
	return func() func() float64 {
		return meanLoss(optlab.Train(problem, optlab.Adam(1e-3)).Batches(batches).Steps(steps).MustRun())
	}
}

func smallNet(n sizes, o options) work {
	x := optlab.Sample(uniform(1, n["rows"]))
	data := loaded(optlab.FromFlat(len(x), x, x.Map(func(x float64) float64 { return math.Sin(3 * x) })))
	net := optlab.NewNet().Dense(n["hidden"], optlab.Tanh).Dense(1, optlab.Identity)
	return adam(net.Fit(data, optlab.Squared).From(glorot(1, n["hidden"], 1)...), o.batches(n["batch"]), n["steps"])
}

func digitsNet(n sizes, o options) work { return classifier(optlab.Digits(), 2, n, o) }

func fashionNet(n sizes, o options) work { return classifier(optlab.FashionMNIST(o.fashion), 1, n, o) }

func classifier(all optlab.Data, depth int, n sizes, o options) work {
	data := all.First(optlab.Must(all.Load()).Rows / n["batch"] * n["batch"])
	examples := optlab.Must(data.Load())
	net := optlab.NewNet().Stack(depth, n["hidden"], optlab.ReLU).Dense(10, optlab.Identity)
	start := glorot(slices.Concat([]int{examples.Inputs}, slices.Repeat([]int{n["hidden"]}, depth), []int{10})...)
	return adam(net.Fit(data, optlab.CrossEntropy).From(start...), o.batches(n["batch"]), n["epochs"]*examples.Rows/n["batch"])
}

func sweep(n sizes, o options) work {
	x, y := regression(n["rows"], n["cols"])
	data := loaded(optlab.FromFlat(len(y), x, y))
	return func() func() float64 {
		var rivals []optlab.Optimizer
		for _, rate := range optlab.LogSpace(1e-4, 0.1, n["rates"]) {
			rivals = append(rivals, optlab.Momentum(rate, 0.9))
		}
		race := optlab.Train(optlab.LeastSquares(data), rivals...).Steps(n["steps"])
		if !o.inOrder {
			return meanLoss(race.Batches(optlab.Sampled(n["batch"])).Seeds(n["seeds"]).MustRun())
		}
		var results []*optlab.Result
		for seed := range n["seeds"] { // each goes on from the row where the last stopped
			results = append(results, race.Batches(rowsFrom{seed * n["steps"] * n["batch"], n["batch"]}).MustRun())
		}
		return meanLoss(optlab.Merge(results...))
	}
}

func landscape(n sizes, _ options) work {
	hidden, x, y := n["hidden"], uniform(1, 2*n["rows"]), make([]float64, n["rows"])
	for i := range y {
		y[i] = math.Sin(3*x[2*i]) * x[2*i+1]
	}
	var u, v []float64
	for i, size := range []int{2 * hidden, hidden, hidden, 1} {
		u, v = append(u, uniform(20+i, size)...), append(v, uniform(30+i, size)...)
	}
	net := optlab.NewNet().Dense(hidden, optlab.Tanh).Dense(1, optlab.Identity)
	problem, axis := net.Fit(loaded(optlab.FromFlat(len(y), x, y)), optlab.Squared), optlab.LinSpace(-1, 1, n["grid"])
	return func() func() float64 {
		centre := optlab.Must(optlab.At(problem, glorot(2, hidden, 1)))
		losses := optlab.Must(centre.Plane(u, v, axis, axis))
		return func() float64 { return optlab.Sample(slices.Concat(losses...)).Mean() }
	}
}

func lstm(n sizes, o options) work {
	cols, length := n["cols"], n["length"]
	x, y := uniform(1, n["rows"]*length*cols), make([]float64, n["rows"])
	for i := range y {
		for t := max(0, length-5); t < length; t++ {
			y[i] += x[(i*length+t)*cols]
		}
	}
	net := optlab.NewNet().LSTM(n["hidden"], length).Dense(1, optlab.Identity, optlab.NoBias)
	problem := net.Fit(loaded(optlab.FromFlat(len(y), x, y)), optlab.Squared).From(lstmStart(cols, n["hidden"])...)
	return adam(problem, o.batches(n["batch"]), n["steps"])
}
