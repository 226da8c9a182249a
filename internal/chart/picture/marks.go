package picture

import (
	"image"
	"math"
	"slices"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/optlab-go/optlab/internal/chart"
)

// An area is the rectangle inside a panel's axes.
type area struct {
	left, top, right, bottom float64
	unitX, unitY             func(float64) float64
}

func (a area) x(v float64) float64 { return a.left + a.unitX(v)*(a.right-a.left) }
func (a area) y(v float64) float64 { return a.bottom - a.unitY(v)*(a.bottom-a.top) }

// clipper cuts lines and polygons at the area's border.
func (a area) clipper() *draw.Canvas {
	return &draw.Canvas{Rectangle: vg.Rectangle{Min: pt(a.left-0.5, a.bottom+0.5), Max: pt(a.right+0.5, a.top-0.5)}}
}

// pieces returns the mark's points, split at its gaps.
func (a area) pieces(m chart.Mark) [][]vg.Point {
	var all [][]vg.Point
	for i, x := range m.X {
		if math.IsNaN(x) {
			continue
		}
		if i == 0 || math.IsNaN(m.X[i-1]) {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], pt(a.x(x), a.y(m.Y[i])))
	}
	return all
}

func (p *painter) mark(m chart.Mark, a area) {
	color := func(i int) string {
		if m.Colors != nil {
			return m.Colors[i]
		}
		return m.Color
	}
	switch m.Form {
	case chart.Stroke:
		for _, line := range a.clipper().ClipLinesXY(a.pieces(m)...) {
			p.stroke(pen{m.Color, m.Alpha, m.Size, m.Dash}, line...)
		}
	case chart.Area:
		var path vg.Path
		if p.frugal && m.Color == chart.Terrain {
			m.Size, m.Alpha = 0, 1.7*m.Alpha
		}
		for _, ring := range a.pieces(m) {
			path = append(path, polygon(a.clipper().ClipPolygonXY(ring)...)...)
			for _, line := range a.clipper().ClipLinesXY(append(ring, ring[0])) {
				p.stroke(pen{m.Color, 0.3, m.Size, nil}, line...)
			}
		}
		p.fill(path, m.Color, m.Alpha)
	case chart.Dots:
		for i, x := range m.X {
			if a.clipper().Contains(pt(a.x(x), a.y(m.Y[i]))) {
				p.symbol(a.x(x), a.y(m.Y[i]), m.Size, m.Symbol, m.Color, m.Alpha)
			}
		}
	case chart.Boxes:
		for i := 0; i < len(m.X); i += 2 {
			gap := min(0.4, (a.x(m.X[i+1])-a.x(m.X[i]))/8)
			p.box(a.x(m.X[i])+gap, a.y(m.Y[i])-0.4, a.x(m.X[i+1])-gap, a.y(m.Y[i+1])+0.4, color(i/2), m.Alpha)
		}
	case chart.Darts:
		stride := 2
		if m.T != nil { // a replay shows one at a time; a picture has room for a few
			stride *= 1 + len(m.X)/16
		}
		for i := 0; i < len(m.X); i += stride {
			for _, l := range a.clipper().ClipLinesXY([]vg.Point{pt(a.x(m.X[i]), a.y(m.Y[i])), pt(a.x(m.X[i+1]), a.y(m.Y[i+1]))}) {
				p.arrow(pen{m.Color, m.Alpha, m.Size, nil}, float64(l[0].X), -float64(l[0].Y), float64(l[len(l)-1].X), -float64(l[len(l)-1].Y))
			}
		}
	case chart.Text:
		for i, text := range m.Texts {
			st, align := style{size: 11.5, color: color(i)}, (1-m.Anchor[0])/2
			x, y := a.x(m.X[i])+4*m.Anchor[0], a.y(m.Y[i])+4-9*m.Anchor[1]
			if w := st.width(text); m.Halo {
				p.box(x-align*w-1, y-9.5, x+(1-align)*w+1, y+2.5, chart.Paper, 0.7)
			}
			p.text(x, y, align, text, st)
		}
	case chart.Raster:
		// The canvases blur an image that they enlarge, so give them one that is large already.
		rect := vg.Rectangle{Min: pt(a.x(m.X[0]), a.y(m.Y[0])), Max: pt(a.x(m.X[1]), a.y(m.Y[1]))}
		width := 1 + int(1.5*rect.Size().X)
		for slices.Contains(p.widths, width) { // a PDF orders its images by width, and ties by chance
			width++
		}
		p.widths = append(p.widths, width)
		sharp := image.NewNRGBA(image.Rect(0, 0, width, 1+int(1.5*rect.Size().Y)))
		xdraw.NearestNeighbor.Scale(sharp, sharp.Rect, m.Image, m.Image.Bounds(), xdraw.Src, nil)
		for top, bottom := 0, sharp.Rect.Dy()-1; p.format == PDF && top < bottom; top, bottom = top+1, bottom-1 {
			above, below := sharp.Pix[top*sharp.Stride:][:sharp.Stride], sharp.Pix[bottom*sharp.Stride:]
			for i := range above { // that canvas draws images upside down
				above[i], below[i] = below[i], above[i]
			}
		}
		p.color(chart.Ink, 1)
		p.canvas.DrawImage(rect, sharp)
	}
}

func (p *painter) symbol(x, y, size float64, symbol chart.Symbol, color string, alpha float64) {
	r := size / 2
	switch symbol {
	case chart.Cross:
		r *= 0.8
		p.stroke(pen{color, alpha, 2, nil}, pt(x-r, y-r), pt(x+r, y+r))
		p.stroke(pen{color, alpha, 2, nil}, pt(x-r, y+r), pt(x+r, y-r))
	case chart.Star:
		var points []vg.Point
		for i := range 10 {
			sin, cos := math.Sincos(float64(i) * math.Pi / 5)
			reach := 1.2 * r * (1 - 0.58*float64(i%2))
			points = append(points, pt(x+reach*sin, y-reach*cos))
		}
		p.fill(polygon(points...), color, alpha)
	case chart.Ring:
		p.fill(circle(x, y, r), color, alpha)
		p.fill(circle(x, y, r-1.5), chart.Paper, 1)
	default:
		p.fill(circle(x, y, r), color, alpha)
	}
}

func circle(x, y, r float64) vg.Path {
	k := 0.5523 * r // four cubics with this handle are a circle to the eye
	var path vg.Path
	path.Move(pt(x+r, y))
	path.CubeTo(pt(x+r, y+k), pt(x+k, y+r), pt(x, y+r))
	path.CubeTo(pt(x-k, y+r), pt(x-r, y+k), pt(x-r, y))
	path.CubeTo(pt(x-r, y-k), pt(x-k, y-r), pt(x, y-r))
	path.CubeTo(pt(x+k, y-r), pt(x+r, y-k), pt(x+r, y))
	return path
}

func (p *painter) arrow(pen pen, x0, y0, x1, y1 float64) {
	length := math.Hypot(x1-x0, y1-y0)
	if length < 2 {
		return
	}
	head := min(8, length) / length
	dx, dy := head*(x1-x0), head*(y1-y0)
	p.stroke(pen, pt(x0, y0), pt(x1-dx, y1-dy))
	p.fill(polygon(pt(x1, y1), pt(x1-dx-0.45*dy, y1-dy+0.45*dx), pt(x1-dx+0.45*dy, y1-dy-0.45*dx)), pen.color, pen.alpha)
}
