package web

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	"image/png"
	"math"
	"strconv"

	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/optlab-go/optlab/internal/chart"
)

// A spec is what chart.js reads. Every part of every frame is stored once in
// Pool and named by its index, so frames share whatever does not change.
type spec struct {
	Title   string            `json:"title,omitempty"`
	Alt     string            `json:"alt"`
	Knobs   []chart.Knob      `json:"knobs,omitempty"`
	Replay  bool              `json:"replay,omitempty"`
	Columns int               `json:"columns"`
	Frames  [][]ref           `json:"frames"`
	Pool    []json.RawMessage `json:"pool"`
	Dark    map[string]string `json:"dark"`
	Ink     string            `json:"ink"`
	Grey    string            `json:"grey"`
	Axis    opts.XAxis        `json:"axis"`
	Script  [2]string         `json:"script"` // the public copy of ECharts, and its hash
}

// A ref is an index in the pool, whose first entry is null.
type ref int

type panel struct {
	Title  string   `json:"title,omitempty"`
	X      ref      `json:"x"`
	Y      ref      `json:"y"`
	Z      ref      `json:"z,omitempty"`
	Legend ref      `json:"legend,omitempty"`
	Marks  []ref    `json:"marks"`
	Notes  []string `json:"notes,omitempty"`
	Aspect float64  `json:"aspect,omitempty"`
	Bare   bool     `json:"bare,omitempty"`
}

type axis struct {
	Label  string    `json:"label"`
	Log    bool      `json:"log,omitempty"`
	Named  bool      `json:"named,omitempty"`
	Min    float64   `json:"min"`
	Max    float64   `json:"max"`
	Ticks  []float64 `json:"ticks"`
	Labels []string  `json:"labels"`
	Ramp   []string  `json:"ramp,omitempty"`
}

type mark struct {
	Name   string `json:"name,omitempty"`
	Look   ref    `json:"look"`
	X      ref    `json:"x"`
	Y      ref    `json:"y"`
	T      ref    `json:"t,omitempty"`
	Colors ref    `json:"colors,omitempty"`
	Texts  ref    `json:"texts,omitempty"`
	Image  string `json:"image,omitempty"`
}

// A look holds a mark's styles as ECharts takes them.
type look struct {
	Form   chart.Form     `json:"form"`
	Line   opts.LineStyle `json:"lineStyle"`
	Item   opts.ItemStyle `json:"itemStyle"`
	Dash   []float64      `json:"dash,omitempty"`
	Symbol chart.Symbol   `json:"symbol,omitempty"`
	Anchor [2]float64     `json:"anchor,omitzero"`
	Halo   bool           `json:"halo,omitempty"`
	Path   bool           `json:"path,omitempty"`
	Hover  bool           `json:"hover,omitempty"`
}

// unitAxis is every chart's axis. Points are mapped onto it before ECharts sees
// them, because its own scales fail on very large and very small numbers.
var unitAxis = opts.XAxis{
	Type: "value", Min: 0, Max: 1, NameLocation: "middle",
	AxisLine:  &opts.AxisLine{Show: opts.Bool(true), OnZero: opts.Bool(false), LineStyle: &opts.LineStyle{Color: "#9aa1a9"}},
	SplitLine: &opts.SplitLine{LineStyle: &opts.LineStyle{Color: "#9aa1a9", Opacity: opts.Float(0.2)}},
}

type encoder struct {
	pool   []json.RawMessage
	known  map[string]ref
	detail int
	err    error
}

// encode returns the scene's frames and their pool, with lines of about detail points at most.
func encode(s chart.Scene, detail int) ([][]ref, []json.RawMessage, error) {
	e := &encoder{known: map[string]ref{}, detail: detail}
	e.add(nil)
	frames := make([][]ref, len(s.Frames))
	for i, frame := range s.Frames {
		for _, p := range frame {
			frames[i] = append(frames[i], e.panel(p))
		}
	}
	return frames, e.pool, e.err
}

func (e *encoder) add(v any) ref {
	text, err := json.Marshal(v)
	if err != nil {
		e.err = err
	}
	return e.keep(text)
}

func (e *encoder) keep(text []byte) ref {
	at, ok := e.known[string(text)]
	if !ok {
		at = ref(len(e.pool))
		e.known[string(text)], e.pool = at, append(e.pool, text)
	}
	return at
}

func (e *encoder) panel(p chart.Panel) ref {
	out := panel{Title: p.Title, X: e.axis(p.X, nil), Y: e.axis(p.Y, nil), Legend: e.add(p.Legend),
		Marks: []ref{}, Notes: p.Notes, Aspect: p.Aspect, Bare: p.Bare}
	if p.Z != nil {
		out.Z = e.axis(*p.Z, chart.Ramp)
	}
	for _, m := range p.Marks {
		if len(m.X) == 0 {
			continue
		}
		m = m.Thin(p.X, p.Y, e.detail)
		out.Marks = append(out.Marks, e.add(mark{
			Name: m.Name, X: e.numbers(m.X, p.X, m.Hover), Y: e.numbers(m.Y, p.Y, m.Hover), T: e.add(m.T),
			Colors: e.add(m.Colors), Texts: e.add(m.Texts), Image: e.image(m.Image),
			Look: e.add(look{
				Form: m.Form, Dash: m.Dash, Symbol: m.Symbol, Anchor: m.Anchor, Halo: m.Halo, Hover: m.Hover, Path: m.Path,
				Line: opts.LineStyle{Color: m.Color, Width: float32(m.Size), Opacity: opts.Float(float32(m.Alpha))},
				Item: opts.ItemStyle{Color: m.Color, Opacity: opts.Float(float32(m.Alpha))},
			}),
		}))
	}
	return e.add(out)
}

func (e *encoder) axis(a chart.Axis, ramp []string) ref {
	out := axis{a.Label, a.Log, a.Named, a.Min, a.Max, []float64{}, []string{}, ramp}
	for _, t := range a.Ticks {
		out.Ticks, out.Labels = append(out.Ticks, t.At), append(out.Labels, t.Label)
	}
	return e.add(out)
}

// numbers writes values with the digits that their place on the axis needs,
// and at least four if a tooltip will show them. NaN becomes null, a gap.
func (e *encoder) numbers(values []float64, a chart.Axis, shown bool) ref {
	grain := (a.Max - a.Min) / 2000
	if a.Log {
		grain = (math.Log(a.Max) - math.Log(a.Min)) / 2000 // relative
	}
	text := []byte{'['}
	for i, v := range values {
		if i > 0 {
			text = append(text, ',')
		}
		needed := 1 / grain
		if !a.Log {
			needed = math.Abs(v) / grain
		}
		digits := 1 + int(min(max(math.Log10(needed)+0.5, 0), 16))
		if a.Log {
			digits = max(digits, 3)
		}
		switch {
		case math.IsNaN(v):
			text = append(text, "null"...)
		case v == math.Trunc(v) && math.Abs(v) < 1e9:
			text = strconv.AppendInt(text, int64(v), 10)
		case shown:
			text = strconv.AppendFloat(text, v, 'g', max(digits, 4), 64)
		default:
			text = strconv.AppendFloat(text, v, 'g', digits, 64)
		}
	}
	return e.keep(append(text, ']'))
}

func (e *encoder) image(img image.Image) string {
	if img == nil {
		return ""
	}
	var b bytes.Buffer
	if err := png.Encode(&b, img); err != nil {
		e.err = err
	}
	return dataURL(b.Bytes())
}

func dataURL(png []byte) string {
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(png)
}
