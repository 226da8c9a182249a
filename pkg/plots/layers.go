package plots

import (
	"fmt"
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// Variances draws, layer by layer, the variance of a net's values and of their
// gradients. Layer 0 is the input. Several reports are told apart by their Name,
// which you may set.
func Variances(reports ...optlab.Report) Chart {
	var values, grads Chart
	var names []string
	for i, r := range reports {
		if len(r.Layers) == 0 {
			return failed("Variances: report %d is empty: get one from Net.Probe or Point.Report", i+1)
		}
		forward, backward := []float64{r.Input.Values.Variance}, []float64{r.Input.Grads.Variance}
		for _, l := range r.Layers {
			forward, backward = append(forward, l.Values.Variance), append(backward, l.Grads.Variance)
		}
		name := r.Name
		if slices.Contains(names, name) {
			name = fmt.Sprintf("%s (%d)", name, i+1)
		}
		if len(reports) == 1 {
			name = ""
		}
		names, values, grads = append(names, name), values.Add(Series(name, forward)), grads.Add(Series(name, backward))
	}
	if len(reports) == 0 {
		return failed("Variances: there is no report: get one from Net.Probe or Point.Report")
	}
	return Panels(values.Title("Values, going forwards →"), grads.Title("← Gradients, coming back")).Labels("layer", "variance").Dots().LogY()
}

// Activations draws a histogram of the values in each layer, or in six evenly spaced ones, on one scale.
func Activations(r optlab.Report) Chart {
	if len(r.Layers) == 0 {
		return failed("Activations: the report is empty: get one from Net.Probe or Point.Report")
	}
	var panels []Chart
	var all optlab.Sample
	shown := min(len(r.Layers), 6)
	for i := range shown {
		l := r.Layers[i*(len(r.Layers)-1)/max(shown-1, 1)]
		panels, all = append(panels, Histogram("", l.Values.Some).Title("Layer "+l.Name)), append(all, l.Values.Some...)
	}
	c := Panels(panels...).XLabel("value")
	if lo, hi := all.Min(), all.Max(); lo < hi && hi-lo < 1e300 {
		c = c.XRange(lo, hi)
	}
	return c.Title(about("Values by layer", r.Name))
}

// InitReport shows a net's initialization report: a row for each layer, and [Variances].
func InitReport(r optlab.Report) Report {
	table := Table("layer", "size", "Glorot bound", "largest weight", "value variance", "gradient variance", "active", "saturated", "dead", "copies")
	percent := func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
	for _, l := range r.Layers {
		table = table.Row(l.Name, fmt.Sprintf("%d → %d", l.Inputs, l.Outputs), l.GlorotBound, l.Weights.Largest,
			l.Values.Variance, l.Grads.Variance, percent(l.Active), percent(l.Saturated), l.Dead, l.Duplicates)
	}
	return Page(about("Initialization", r.Name)).Add(table, Variances(r))
}
