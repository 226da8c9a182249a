// Package chart is the one chart model. A [Figure] holds a caller's numbers as
// they came. [Clean] turns it into a [Scene]: finite coordinates, settled axes
// and a handful of plain shapes, which is all that the renderers in the
// packages picture and web ever see.
package chart

import "image"

// A Figure is one or more plots side by side, for each position of its knobs.
type Figure struct {
	Title   string
	Knobs   []Knob
	Frames  [][]Plot // one per combination of knob values, the last knob fastest
	Columns int      // plots per row; 0 chooses
	Replay  bool     // whether the reader can move through the series' times T
}

// A Knob is a setting that the reader moves with a slider.
type Knob struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
	Start  int      `json:"start"`
}

// A Plot is a pair of axes and what is drawn on them.
type Plot struct {
	Title   string
	X, Y, Z Scale // Z is the colour scale of a heat map
	Series  []Series
	Notes   []string
	Equal   bool // a unit is as long on one axis as on the other
	Bare    bool // no axes or grid
}

// A Scale is what the caller asks of an axis.
type Scale struct {
	Label    string
	Log      bool
	Fixed    bool // whether Min and Max are given
	Min, Max float64
	Names    []string // makes the axis a list of categories, at 0, 1, 2…
}

// Kind says how a series is drawn, and which of its fields count.
type Kind int

// The kinds of series.
const (
	Line     Kind = iota // through X, Y, with an optional band from Lo to Hi
	Points               // at X, Y
	Bars                 // of height Y at the categories X
	Bins                 // of height Y between the edges X
	Heat                 // cells centred on X and Y, with Z row by row; Labels replace values
	Contours             // of Field's one surface
	Regions              // one for each surface of Field, tinted where it is above 0
	Crosses              // along the top at X, in row Y[0]: settings that diverged
	Arrows               // from X, Y to U, V
	HRule                // across the plot at Y[0]
	VRule                // up the plot at X[0]
	Zone                 // shaded from X[0] to X[1], or from Y[0] to Y[1]
	Guide                // a line of slope Y[0] on logarithmic axes
	Labels               // Labels at X, Y
	Picture              // Image between the corners X, Y
)

// A Series is one set of numbers and its look.
type Series struct {
	Kind   Kind
	Name   string // for the legend and tooltips
	Detail string // follows the name in the legend
	Group  string // series of one group share a colour; the default is Name
	Style

	X, Y, Z []float64
	Lo, Hi  []float64
	U, V    []float64
	T       []float64 // each point's time, for a replay
	Labels  []string
	Image   image.Image

	Field Field
	Grid  int // samples of Field along each axis

	Quiet    bool // left out of the legend
	Reach    int  // if not 0, only this many leading points stretch the axes
	Path     bool // wanders through the plane, and is no function of x
	Gaps     bool // NaN is expected, and needs no note
	Under    bool // points lie beneath the lines
	Diverged bool // marks where the line ends or leaves the plot
}

// Shown returns how many of the series' leading points must be in view.
func (s Series) Shown() int {
	switch {
	case s.Kind != Line && s.Kind != Points && s.Kind != Labels || s.Reach < 0:
		return 0
	case s.Reach > 0:
		return min(s.Reach, len(s.X))
	}
	return len(s.X)
}

// A Field returns one or more surfaces over a grid, each row by row from the lowest y.
type Field func(xs, ys []float64) ([][]float64, error)

// Style is the look of a series. The zero value is the default.
type Style struct {
	Color   string // "#rrggbb"
	Painted bool   // Color is the user's choice, not that of a backdrop
	Slot    int    // the palette entry wanted, from 1
	Dashed  bool
	Dots    bool // marks each point of a line
	Faint   bool
	Symbol  Symbol
	Size    float64 // a line's width or a point's diameter, in pixels
}

// A Symbol is the shape of a point.
type Symbol string

// The symbols.
const (
	Disc  Symbol = ""
	Ring  Symbol = "ring"
	Cross Symbol = "cross"
	Star  Symbol = "star"
)

// A Scene is a figure made ready to draw.
type Scene struct {
	Title   string
	Knobs   []Knob
	Frames  [][]Panel
	Columns int
	Replay  bool
}

// Start returns the index of the frame that is shown first, and in pictures.
func (s Scene) Start() int {
	at := 0
	for _, k := range s.Knobs {
		at = at*len(k.Values) + k.Start
	}
	return at
}

// A Panel is a plot made ready to draw.
type Panel struct {
	Title  string
	X, Y   Axis
	Z      *Axis // the colour bar, if there is one
	Marks  []Mark
	Legend []Entry
	Notes  []string
	Aspect float64 // width over height of the plotting area; 0 leaves it free
	Bare   bool
}

// An Entry is one item of a legend.
type Entry struct {
	Name   string    `json:"name"`
	Detail string    `json:"detail,omitempty"`
	Color  string    `json:"color"`
	Form   Form      `json:"form"`
	Dash   []float64 `json:"dash,omitempty"`
	Symbol Symbol    `json:"symbol,omitempty"`
}

// A Form is one of the shapes that a renderer knows.
type Form string

// The forms. In X and Y, NaN separates the pieces of a Stroke and the rings of an Area.
const (
	Stroke Form = "line"
	Dots   Form = "dots"
	Area   Form = "area"
	Boxes  Form = "boxes" // each two points are opposite corners
	Darts  Form = "darts" // each two points are an arrow's tail and tip
	Text   Form = "text"
	Raster Form = "raster" // two corners
)

// A Mark is a shape in data coordinates, none of them far outside the axes.
type Mark struct {
	Form    Form
	Name    string // of the series that it belongs to
	X, Y, T []float64
	Color   string
	Alpha   float64
	Size    float64 // line width or dot diameter; for an Area, the width of its outline
	Dash    []float64
	Symbol  Symbol
	Colors  []string   // one per box or text, in place of Color
	Texts   []string   // what a Text says, or a box's tooltip
	Anchor  [2]float64 // where text lies from its point: -1, 0 or 1 rightwards, and half-lines upwards
	Halo    bool       // text is outlined in the background colour
	Image   image.Image
	Path    bool // a line that is no function of x
	Level   Form // the form among whose marks it lies, if not its own
	Hover   bool // the points are data, worth a tooltip
}
