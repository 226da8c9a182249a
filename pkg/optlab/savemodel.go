package optlab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/optlab-go/optlab/internal/nn"
	"github.com/optlab-go/optlab/internal/table"
)

type savedModel struct {
	Layers  []savedLayer `json:"layers"`
	Loss    string       `json:"loss"`
	Theta   exact        `json:"theta,omitempty"` // a run has its own
	Classes []string     `json:"classes,omitempty"`

	Table           *savedTable `json:"table,omitempty"`
	Fill            exact       `json:"fill"`
	Shift           exact       `json:"shift,omitempty"`
	Scale           exact       `json:"scale,omitempty"`
	Encoding        *savedCall  `json:"encoding,omitempty"`
	TargetMean      exact       `json:"target_mean,omitempty"`
	TargetDeviation exact       `json:"target_deviation,omitempty"`
}

type savedLayer struct {
	Kind       string    `json:"kind"`
	Units      int       `json:"units"`
	Activation savedCall `json:"activation"`
	NoBias     bool      `json:"no_bias,omitempty"`
	Steps      int       `json:"steps,omitempty"`
}

type savedTable struct {
	Features []table.Feature `json:"features"`
	Target   table.Feature   `json:"target"`
	Columns  int             `json:"columns"`
	Named    bool            `json:"named"`
	Divisor  float64         `json:"divisor,omitempty"`
}

// A savedCall is a constructor of the library, and its arguments.
type savedCall struct {
	Name string    `json:"name"`
	Args []float64 `json:"args,omitempty"`
}

func call(name string, args ...float64) *savedCall { return &savedCall{name, args} }

// The names in a file, by nn.Kind and by lossKind.
var (
	layerNames = [...]string{nn.Dense: "dense", nn.Gated: "gated", nn.LSTM: "lstm"}
	lossNames  = [...]string{squared: "squared", crossEntropy: "cross-entropy", logistic: "logistic", hinge: "hinge", huber: "huber", customLoss: "custom"}
)

// Save writes the model to a file, whole or not at all, with all that it needs
// to prepare new rows. It replaces only a file that optlab saved.
func (m *Model) Save(path string) error {
	saved, err := m.saved()
	if err != nil {
		return errorf("Save: %w, so nothing was written. Save the Result instead: it keeps the weights, and optlab.At(problem, run.Theta) and Point.Model bring the model back", err)
	}
	saved.Theta = m.theta
	return savedFile{Model: saved}.write(path)
}

// LoadModel reads what [Model.Save] wrote.
func LoadModel(path string) (*Model, error) {
	return load(path, func(f savedFile) (*Model, error) {
		if f.Model == nil {
			return nil, nil
		}
		return f.Model.restore(f.Model.Theta)
	})
}

func (m *Model) saved() (*savedModel, error) {
	r := m.recipe
	s := &savedModel{
		Loss: lossNames[m.loss.kind], Classes: m.labels, Fill: r.fill, Shift: r.shift, Scale: r.scale,
		Encoding: r.encoding.saved, TargetMean: r.target.mean, TargetDeviation: r.target.deviation,
	}
	if r.encoding.encode != nil && s.Encoding == nil {
		return nil, errors.New("a file cannot hold your own function, given to EncodingFunc")
	}
	if o := r.origin; o.Features != nil {
		s.Table = &savedTable{o.Features, table.Feature{Name: o.Target.Name, Position: o.Target.Position}, o.Columns, o.Named, o.divisor}
	}
	for _, l := range m.layers {
		if l.activation.custom {
			return nil, fmt.Errorf("a file cannot hold your own function, the activation %q", l.Act.Name)
		}
		sigma := call(cmp.Or(l.Act.Name, Identity.String()))
		if l.Act.Name == LeakyReLU(l.activation.slope).String() {
			sigma = call("leaky ReLU", l.activation.slope)
		}
		s.Layers = append(s.Layers, savedLayer{layerNames[l.Kind], l.Units, *sigma, l.NoBias, l.Steps})
	}
	return s, nil
}

func (c savedCall) activation() (Activation, error) {
	if c.Name == "leaky ReLU" && len(c.Args) == 1 {
		return LeakyReLU(c.Args[0]), nil
	}
	for _, sigma := range []Activation{Identity, Sigmoid, Tanh, ReLU, Softplus} {
		if sigma.String() == c.Name {
			return sigma, nil
		}
	}
	return Activation{}, fmt.Errorf("the activation %q is not known", c.Name)
}

func (c savedCall) encoding() (Encoding, error) {
	e := Encoding{err: fmt.Errorf("the encoding %q is not known", c.Name)}
	if build, ok := map[string]func(int) Encoding{"Polynomial": Polynomial, "Fourier": Fourier, "OneHot": OneHot}[c.Name]; ok && len(c.Args) == 1 {
		e = build(int(c.Args[0]))
	} else if c.Name == "Radial" && len(c.Args) == 3 {
		e = Radial(int(c.Args[0]), c.Args[1], c.Args[2])
	}
	return e, e.err
}

func (s *savedModel) restore(theta []float64) (m *Model, err error) {
	m = &Model{theta: slices.Clone(theta), labels: s.Classes}
	if m.recipe, err = s.recipe(); err != nil {
		return nil, err
	}
	// Predicting needs only the kind of the loss.
	if m.loss.kind = lossKind(slices.Index(lossNames[:], s.Loss)); m.loss.kind <= noLoss {
		return nil, fmt.Errorf("the loss %q is not known", s.Loss)
	}
	var shapes []nn.Layer
	for _, l := range s.Layers {
		sigma, err := l.Activation.activation()
		if err != nil {
			return nil, err
		}
		shape := nn.Layer{Kind: nn.Kind(slices.Index(layerNames[:], l.Kind)), Units: l.Units, Act: sigma.nn, NoBias: l.NoBias, Steps: l.Steps}
		shapes, m.layers = append(shapes, shape), append(m.layers, layer{Layer: shape, activation: sigma})
	}
	if m.model, err = nn.NewModel(m.recipe.outputs, shapes); err != nil {
		return nil, err
	}
	if m.model.Dim() != len(theta) {
		return nil, fmt.Errorf("the net has %d parameters, and there are %d weights", m.model.Dim(), len(theta))
	}
	return m, nil
}

func (s *savedModel) recipe() (r recipe, err error) {
	n := len(s.Fill)
	r = recipe{inputs: n, outputs: n, fill: s.Fill, shift: s.Shift, scale: s.Scale, target: targetScale{s.TargetMean, s.TargetDeviation}}
	fits := len(s.Shift) == len(s.Scale) && (s.Scale == nil || len(s.Scale) == n) && len(s.TargetMean) == len(s.TargetDeviation)
	if t := s.Table; t != nil {
		r.origin = origin{Schema: table.Schema{Features: t.Features, Target: t.Target, Columns: t.Columns, Named: t.Named}, divisor: t.Divisor}
		r.inputs = len(t.Features)
		width := 0
		for _, f := range t.Features {
			width, fits = width+inputsOf(f), fits && f.Position >= 0 && f.Position < t.Columns
		}
		fits = fits && width == n
	}
	if !fits || n == 0 {
		return r, errors.New("its features, fills and scales differ in number")
	}
	if s.Encoding != nil {
		if r.encoding, err = s.Encoding.encoding(); err == nil {
			r.outputs = int(min(r.encoding.width(n), maxNumbers))
		}
	}
	return r, err
}
