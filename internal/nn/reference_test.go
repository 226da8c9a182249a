package nn

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// tensor is a JSON array of any depth, flattened.
type tensor struct {
	values []float64
	shape  []int
}

func (t *tensor) UnmarshalJSON(text []byte) error {
	var parts []tensor
	if text[0] != '[' {
		t.values = make([]float64, 1)
		return json.Unmarshal(text, &t.values[0])
	}
	if err := json.Unmarshal(text, &parts); err != nil {
		return err
	}
	t.shape = append([]int{len(parts)}, parts[0].shape...)
	for _, p := range parts {
		t.values = append(t.values, p.values...)
	}
	return nil
}

type referenceCase struct {
	Name, Loss   string
	X, Y, Output tensor
	Value        float64
	GradX        tensor `json:"grad_x"`
	Layers       []struct {
		Kind          string
		Params, Grads map[string]tensor
	}
}

func readReference(t *testing.T) (file struct {
	Activations []struct {
		Kind              string
		X, Values, Slopes []float64
	}
	Cases []referenceCase
}) {
	text, err := os.ReadFile("../../testdata/reference/networks.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	return file
}

var (
	activations = map[string]Activation{"tanh": Tanh, "sigmoid": Sigmoid, "relu": ReLU, "softplus": Softplus, "leaky_relu": LeakyReLU(0.01)}
	losses      = map[string]Loss{"squared": Squared, "huber": Huber(1), "logistic": Logistic, "hinge": Hinge, "softmax": CrossEntropy}

	// optlab has no GELU and no normalization layers.
	leftOut = []string{
		"gelu", "gelu_tanh",
		"3 dense:5 gelu dense:2 / squared", "3 dense:5 gelu_tanh dense:2 / squared",
		"3 dense:5 gelu dense:2 / huber", "3 dense:5 gelu_tanh dense:2 / huber",
		"3 dense:5 gelu dense:1 / logistic", "3 dense:5 gelu_tanh dense:1 / logistic",
		"3 dense:5 gelu dense:2 / softmax", "3 dense:5 gelu_tanh dense:2 / softmax",
		"3 dense:5 gelu dense:1 / hinge", "3 dense:5 gelu_tanh dense:1 / hinge",
		"3 dense:5 layer_norm tanh dense:3 / softmax", "3 dense:5 batch_norm relu dense:3 / softmax",
	}
)

func wantClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s[%d] = %v, want %v", what, i, got[i], want[i])
		}
	}
}

func scaled(x []float64, by float64) (y []float64) {
	for _, v := range x {
		y = append(y, by*v)
	}
	return y
}

func TestActivationsMatchPyTorch(t *testing.T) {
	for _, c := range readReference(t).Activations {
		if slices.Contains(leftOut, c.Kind) {
			continue
		}
		for i, x := range c.X {
			value, slope := activations[c.Kind].At(x)
			wantClose(t, c.Kind, []float64{value, slope}, []float64{c.Values[i], c.Slopes[i]}, 1e-10)
		}
	}
}

// appendWeights appends PyTorch's matrices, which have a row per output,
// transposed and side by side.
func appendWeights(theta []float64, matrices ...tensor) []float64 {
	for in := range matrices[0].shape[1] {
		for _, w := range matrices {
			for out := range w.shape[0] {
				theta = append(theta, w.values[out*w.shape[1]+in])
			}
		}
	}
	return theta
}

// translate returns the case's layers, parameters and gradient in our terms.
func (c referenceCase) translate() (layers []Layer, theta, grad []float64) {
	for _, l := range c.Layers {
		var flatten func(to []float64, p map[string]tensor) []float64
		switch l.Kind {
		case "dense":
			layers = append(layers, Layer{Units: l.Params["b"].shape[0]})
			flatten = func(to []float64, p map[string]tensor) []float64 {
				return append(appendWeights(to, p["w"]), p["b"].values...)
			}
		case "gated":
			layers = append(layers, Layer{Kind: Gated, Units: l.Params["bh"].shape[0], Act: Tanh})
			flatten = func(to []float64, p map[string]tensor) []float64 {
				return slices.Concat(appendWeights(to, p["wh"], p["wu"]), p["bh"].values, p["bu"].values)
			}
		case "lstm":
			layers = append(layers, Layer{Kind: LSTM, Units: l.Params["wh"].shape[1], Steps: c.X.shape[1]})
			flatten = func(to []float64, p map[string]tensor) []float64 {
				return append(appendWeights(appendWeights(to, p["wx"]), p["wh"]), p["b"].values...)
			}
		default:
			layers[len(layers)-1].Act = activations[l.Kind]
			continue
		}
		theta, grad = flatten(theta, l.Params), flatten(grad, l.Grads)
	}
	return layers, theta, grad
}

func TestNetworksMatchPyTorch(t *testing.T) {
	for _, c := range readReference(t).Cases {
		if slices.Contains(leftOut, c.Name) {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			rows := c.X.shape[0]
			inputs := len(c.X.values) / rows
			layers, theta, wantGrad := c.translate()
			if len(layers) == 0 { // x is the logits, which an identity matrix passes on
				layers, theta = []Layer{{Units: inputs, NoBias: true}}, make([]float64, inputs*inputs)
				for i := range inputs {
					theta[i*inputs+i] = 1
				}
			}
			factor := 1.0
			if c.Loss == "squared" { // the file leaves out the half
				factor = 2
			}
			m := mustModel(t, inputs, layers...)
			e, grad := m.NewEvaluator(c.X.values, c.Y.values, rows, losses[c.Loss]), make([]float64, m.Dim())
			wantClose(t, "loss", []float64{factor * e.Eval(grad, theta, upTo(rows))}, []float64{c.Value}, 1e-10)
			if wantGrad != nil {
				wantClose(t, "gradient", scaled(grad, factor), wantGrad, 1e-10)
			}
			out := make([]float64, rows*m.Outputs())
			m.Predict(out, theta, c.X.values)
			wantClose(t, "output", out, c.Output.values, 1e-10)
			trace := e.Trace(theta, upTo(rows), nil)
			wantClose(t, "traced output", trace.Values[len(layers)], c.Output.values, 1e-10)
			wantClose(t, "input gradient", scaled(trace.Grads[0], factor/float64(rows)), c.GradX.values, 1e-10)
		})
	}
}
