package optlab

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/optlab-go/optlab/internal/nn"
)

// A Model is a net with trained weights. Its methods take any number of rows,
// one after another in x, and prepare them as its training rows were: filled,
// scaled and encoded. For rows with named columns and categories, see
// [Model.PredictRows] and [Model.PredictFile].
type Model struct {
	model  *nn.Model
	layers []layer
	loss   Loss
	theta  []float64
	recipe recipe
	labels []string
}

// Model returns the net with this point's weights.
func (p Point) Model() (*Model, error) {
	if err := needsData(false, false)(p.objective); err != nil {
		return nil, err
	}
	n := p.objective.network
	return &Model{n.model, n.layers, n.loss, slices.Clone(p.Theta), n.data.recipe, n.data.Classes}, nil
}

// Inputs is the length of a row, in which a category counts once.
func (m *Model) Inputs() int { return m.recipe.inputs }

// Classes lists the labels in the order of the outputs, or is nil for a regression.
func (m *Model) Classes() []string { return slices.Clone(m.labels) }

// Predict returns the outputs for each row. After training with [CrossEntropy]
// or [Logistic] they are probabilities.
func (m *Model) Predict(x []float64) (out []float64, err error) {
	defer catch(&err, "Predict")
	if x, err = m.prepare(x); err != nil {
		return nil, err
	}
	return m.predict(x), nil
}

func (m *Model) predict(prepared []float64) []float64 {
	out := m.outputs(prepared)
	for row := range slices.Chunk(out, m.model.Outputs()) {
		m.loss.toProbabilities(row)
	}
	m.recipe.target.undo(out)
	return out
}

// Classify returns the likeliest label for each row.
func (m *Model) Classify(x []float64) (labels []string, err error) {
	defer catch(&err, "Classify")
	if m.labels == nil {
		return nil, errorf("Classify: the model was trained on numbers, not classes: use Predict")
	}
	if x, err = m.prepare(x); err != nil {
		return nil, err
	}
	return m.classify(x)
}

func (m *Model) classify(prepared []float64) (labels []string, err error) {
	for i, class := range m.classes(prepared) {
		if class < 0 || class >= len(m.labels) {
			return nil, errorf("Classify: the outputs for row %d name no class: did the run diverge?", i+1)
		}
		labels = append(labels, m.labels[class])
	}
	return labels, nil
}

func (m *Model) prepare(x []float64) ([]float64, error) {
	if hasCategories(m.recipe.origin.Features) {
		return nil, errorf("the model's rows have categories, which are not numbers: use PredictRows or PredictFile")
	}
	if len(x) == 0 || len(x)%m.Inputs() != 0 {
		return nil, errorf("the model was given %d numbers, want whole rows of %d", len(x), m.Inputs())
	}
	return m.recipe.apply(x, false)
}

func (m *Model) outputs(prepared []float64) []float64 {
	out := make([]float64, len(prepared)/m.model.Inputs()*m.model.Outputs())
	m.model.Predict(out, m.theta, prepared)
	return out
}

// classes returns each row's class, or -1 if its outputs are NaN.
func (m *Model) classes(prepared []float64) (classes []int) {
	threshold := 0.0 // for a single output
	if m.loss.kind == squared || m.loss.kind == huber || m.layers[len(m.layers)-1].Act.Name == Sigmoid.nn.Name {
		threshold = 0.5
	}
	for out := range slices.Chunk(m.outputs(prepared), m.model.Outputs()) {
		class := floats.MaxIdx(out)
		if floats.HasNaN(out) {
			class = -1
		} else if len(out) == 1 && out[0] > threshold {
			class = 1
		}
		classes = append(classes, class)
	}
	return classes
}
