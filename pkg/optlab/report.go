package optlab

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/optlab-go/optlab/internal/kernel"
	"github.com/optlab-go/optlab/internal/nn"
)

// A Report shows how signals and gradients pass through a net, layer by layer.
// It is measured on up to 512 evenly spaced training rows.
type Report struct {
	Name   string
	Input  Signal
	Layers []LayerReport
}

// A Signal is what flows through one level of a net: values forwards, and each
// example's gradient with respect to them backwards.
type Signal struct {
	Values, Grads Spread
}

// A Spread sums up many numbers.
type Spread struct {
	Variance   float64
	MeanSquare float64
	Largest    float64   // in size
	Some       []float64 // up to 4000 of the numbers, for a histogram
}

// A LayerReport describes one layer, and the signal after its activation.
type LayerReport struct {
	Name            string
	Inputs, Outputs int
	GlorotBound     float64
	Weights         Spread
	Signal
	WeightGradNorm float64 // of the whole loss, over this layer's weights

	Active     float64 // the share of values that are not 0
	Saturated  float64 // the share of a tanh's or sigmoid's values within 1% of a limit
	Dead       int     // units that are 0 on every row
	Duplicates int     // other units that equal an earlier one on every row
}

// Report describes the net with this point's weights. At [AtStart] it is the initialization report.
func (p Point) Report() (r Report, err error) {
	defer catch(&err, "Report")
	if err := needsData(false, false)(p.objective); err != nil {
		return Report{}, err
	}
	n := p.objective.network
	trace := n.training.Trace(p.Theta, spread(n.data.Rows, 512), nil)
	r = Report{Name: p.objective.info.Name, Input: Signal{spreadOf(trace.Values[0]), spreadOf(trace.Grads[0])}}
	grad := p.Grad()
	for _, block := range n.model.Blocks() {
		if block.Role != nn.Weights {
			continue
		}
		l, values, end := n.layers[block.Layer], trace.Values[block.Layer+1], block.Offset+block.Rows*block.Cols
		report := LayerReport{
			Name:   fmt.Sprintf("%d: %s", block.Layer+1, l.describe()),
			Inputs: block.Rows, Outputs: l.Units, GlorotBound: GlorotBound(block.Rows, block.Cols),
			Weights:        spreadOf(p.Theta[block.Offset:end]),
			Signal:         Signal{spreadOf(values), spreadOf(trace.Grads[block.Layer+1])},
			WeightGradNorm: grad[block.Offset:end].Norm(),
		}
		report.inspectUnits(values, l.Act.Name)
		r.Layers = append(r.Layers, report)
	}
	return r, nil
}

// Probe is the initialization report of a net with no task: it feeds in 256 rows
// of N(0, 1) inputs, and sends N(0, 1) gradients back from the outputs.
func (n Net) Probe(inputs int) (Report, error) {
	if err := cmp.Or(n.err, atLeastOne("Probe", "the number of layers", len(n.layers))); err != nil {
		return Report{}, err
	}
	noise := Synthetic("N(0, 1) inputs", 256, inputs, func(x []float64, i int, rng *rand.Rand) float64 {
		copy(x, gaussianVector(inputs, rng))
		return float64(i)
	})
	p, err := AtStart(n.Fit(noise, LossFunc(func(grad, _, row []float64) float64 {
		copy(grad, gaussianVector(len(grad), newRand("probe", int(row[0]))))
		return 0
	})), 0)
	if err != nil {
		return Report{}, err
	}
	return p.Report()
}

// Forward returns the mean square of the last layer's values over that of the inputs.
func (r Report) Forward() float64 {
	return r.Layers[len(r.Layers)-1].Values.MeanSquare / r.Input.Values.MeanSquare
}

// Backward returns the mean square of the gradient at the inputs over that at the outputs.
func (r Report) Backward() float64 {
	return r.Input.Grads.MeanSquare / r.Layers[len(r.Layers)-1].Grads.MeanSquare
}

func (r Report) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%s\nlayer\tsize\tGlorot bound\tlargest weight\tvalue variance\tgradient variance\tdead\tduplicates\n", r.Name)
	for _, l := range r.Layers {
		_, _ = fmt.Fprintf(table, "%s\t%d→%d\t%.3g\t%.3g\t%.3g\t%.3g\t%d\t%d\n", l.Name, l.Inputs, l.Outputs,
			l.GlorotBound, l.Weights.Largest, l.Values.Variance, l.Grads.Variance, l.Dead, l.Duplicates)
	}
	_ = table.Flush() // a Builder cannot fail
	return text.String()
}

func (l layer) describe() string {
	switch l.Kind {
	case nn.LSTM:
		return "LSTM"
	case nn.Gated:
		return "gated " + l.Act.Name
	}
	return l.Act.Name
}

func spreadOf(x Vector) Spread {
	s := Spread{MeanSquare: x.Dot(x) / float64(len(x)), Largest: max(slices.Max(x), -slices.Min(x))}
	if len(x) > 1 {
		s.Variance = Sample(x).Variance()
	}
	if s.Some = slices.Clone(x[:min(len(x), 4000)]); len(x) > len(s.Some) {
		indices, source := make([]int, len(s.Some)), kernel.SplitMix(0)
		source.Fill(indices, len(x))
		for i, index := range indices {
			s.Some[i] = x[index]
		}
	}
	return s
}

func (r *LayerReport) inspectUnits(values []float64, activation string) {
	// Two units are compared by one weighted sum of their values over the rows.
	signatures, sizes := make(Vector, r.Outputs), make(Vector, r.Outputs)
	weights := rand.New(rand.NewPCG(1, 1))
	for row := range slices.Chunk(values, r.Outputs) {
		signatures.Add(1+weights.Float64(), row)
		for j, v := range row {
			if sizes[j] += math.Abs(v); v != 0 {
				r.Active++
			}
			if activation == Tanh.String() && math.Abs(v) > 0.99 || activation == Sigmoid.String() && math.Abs(v-0.5) > 0.49 {
				r.Saturated++
			}
		}
	}
	r.Active, r.Saturated = r.Active/float64(len(values)), r.Saturated/float64(len(values))

	var alive []float64
	for j, size := range sizes {
		if size == 0 {
			r.Dead++
		} else {
			alive = append(alive, signatures[j])
		}
	}
	slices.Sort(alive)
	for j := 1; j < len(alive); j++ {
		if alive[j]-alive[j-1] <= 1e-12*math.Abs(alive[j]) {
			r.Duplicates++
		}
	}
}
