package picture

import (
	"fmt"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
)

const (
	border = 12.0 // around the picture
	gutter = 22.0 // between panels
)

var (
	heading  = style{15, chart.Ink, true}
	subhead  = style{13, chart.Ink, true}
	body     = style{12.5, chart.Ink, false}
	aside    = style{12.5, chart.Grey, false}
	small    = style{11.5, chart.Grey, false}
	gridPen  = pen{color: "#e9ecef", alpha: 1, width: 0.8}
	axisPen  = pen{color: "#9aa1a9", alpha: 1, width: 0.9}
	measurer = new(painter)
)

// scene draws the starting frame and returns its height.
func (p *painter) scene(s chart.Scene) float64 {
	panels, full := s.Frames[s.Start()], Width(s)-2*border
	title := subhead
	if s.Title == "" && len(panels) == 1 {
		title = heading
	}
	y := p.paragraph(border, border, full, s.Title, heading)
	if y = p.paragraph(border, y, full, s.Setting(), aside); y > border {
		y += 6
	}
	width := (full - gutter*float64(s.Columns-1)) / float64(s.Columns)
	height := min(max(0.66*width, 170), 290)
	for row := range slices.Chunk(panels, s.Columns) {
		top, bottom := y, y // the plots of a row start level, whatever their legends need
		for _, panel := range row {
			top = max(top, measurer.header(panel, 0, y, width, title))
		}
		for i, panel := range row {
			x := border + float64(i)*(width+gutter)
			p.header(panel, x, y, width, title)
			end := p.plot(panel, x, top+8, width, height)
			for _, note := range panel.Notes {
				end = p.paragraph(x, end, width, note, small)
			}
			bottom = max(bottom, end)
		}
		y = bottom + 10
	}
	return math.Ceil(y/4) * 4
}

// header draws the title, the legend and the colour bar above the plot, where they cover no data.
func (p *painter) header(panel chart.Panel, x, y, width float64, title style) float64 {
	const line, swatch = 18.0, 25.0
	if y = p.paragraph(x, y, width, panel.Title, title); panel.Title != "" {
		y += 2
	}
	used := 0.0
	for _, e := range panel.Legend {
		name, detail := body.width(e.Name), aside.width(e.Detail)
		if detail > 0 {
			detail += 5
		}
		if used > 0 && used+swatch+name+detail > width {
			used, y = 0, y+line
		}
		p.swatch(e, x+used, y+9)
		if swatch+name+detail > width {
			y = p.paragraph(x+swatch, y, width-swatch, e.Name+" "+e.Detail, body) - line
		} else {
			p.text(x+used+swatch, y+13, 0, e.Name, body)
			p.text(x+used+swatch+name+5, y+13, 0, e.Detail, aside)
		}
		used += swatch + name + detail + 16
	}
	if used > 0 {
		y += line
	}
	if panel.Z != nil {
		y = p.colorBar(*panel.Z, x, y+4, width)
	}
	return y
}

func (p *painter) swatch(e chart.Entry, x, y float64) {
	switch e.Form {
	case chart.Dots:
		p.symbol(x+12, y, 8, e.Symbol, e.Color, 1)
	case chart.Boxes:
		p.box(x+7, y-5.5, x+18, y+5.5, e.Color, 1)
	case chart.Darts:
		p.arrow(pen{e.Color, 1, 1.8, nil}, x, y, x+19, y)
	default:
		p.stroke(pen{e.Color, 1, 2.4, e.Dash}, pt(x, y), pt(x+19, y))
	}
}

func (p *painter) colorBar(z chart.Axis, x, y, width float64) float64 {
	const steps = 48
	p.text(x, y+9, 0, z.Label, body)
	left := x + body.width(z.Label) + 14
	length := min(260, x+width-left-14)
	for i := range steps {
		c := chart.Shade((float64(i) + 0.5) / steps)
		p.box(left+length*float64(i)/steps, y, left+length*min(float64(i+2)/steps, 1), y+9, fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), 1)
	}
	p.tickLabels(z, left, length, y+22)
	return y + 24
}

// tickLabels writes a horizontal axis's labels, leaving out every second or
// third where they would touch, and returns the last baseline.
func (p *painter) tickLabels(a chart.Axis, left, length, y float64) float64 {
	unit, bottom := a.Unit(), y
	room, widest := length, 0.0
	for i := 1; i < len(a.Ticks); i++ {
		room = min(room, length*math.Abs(unit(a.Ticks[i].At)-unit(a.Ticks[i-1].At)))
	}
	labels := make([][]string, len(a.Ticks))
	for i, t := range a.Ticks {
		labels[i] = small.wrap(t.Label, room-6)
		for _, line := range labels[i] {
			widest = max(widest, small.width(line))
		}
	}
	if a.Named && (widest > room-2 || slices.ContainsFunc(labels, func(lines []string) bool { return len(lines) > 3 })) {
		const lean = 50 * math.Pi / 180 // no category may be left out
		for _, t := range a.Ticks {
			p.turned(left+length*unit(t.At)+4, y-4, lean, 1, t.Label, small)
			bottom = max(bottom, y-4+math.Sin(lean)*min(small.width(t.Label), 200))
		}
		return bottom
	}
	for i := 0; i < len(labels); i += int(math.Ceil((widest + 5) / max(room, 1))) {
		for j, line := range labels[i] {
			bottom = max(bottom, y+13*float64(j))
			p.text(left+length*unit(a.Ticks[i].At), y+13*float64(j), 0.5, line, small)
		}
	}
	return bottom
}

// plot draws the axes and the marks, with a plotting area of the given height at most, and returns the y below.
func (p *painter) plot(panel chart.Panel, x, top, width, height float64) float64 {
	left, right := x, x+width
	if !panel.Bare {
		for _, t := range panel.Y.Ticks {
			left = max(left, x+min(small.width(t.Label), width/3)+7)
		}
		if panel.Y.Label != "" {
			left += 21
		}
		if n := len(panel.X.Ticks); panel.X.Named && n > 0 { // room for a first label that leans
			left = max(left, x+min(0.65*small.width(panel.X.Ticks[0].Label)-width/float64(3*n), width/3))
		}
		if right -= 8; len(panel.X.Ticks) > 0 && !panel.X.Named { // room for a label on the edge
			last := panel.X.Ticks[len(panel.X.Ticks)-1]
			right -= max(0, small.width(last.Label)/2-14-(1-panel.X.Unit()(last.At))*width/2)
		}
	}
	if panel.Aspect > 0 {
		height = min(1.25*height, (right-left)/panel.Aspect)
		right = left + height*panel.Aspect
	}
	a := area{left, top, right, top + height, panel.X.Unit(), panel.Y.Unit()}
	end := a.bottom + 6
	if !panel.Bare {
		end = p.axes(panel, a, x)
	}
	if p.canvas != nil {
		for _, m := range panel.Marks {
			p.mark(m, a)
		}
	}
	return end
}

func (p *painter) axes(panel chart.Panel, a area, x float64) float64 {
	grid := !slices.ContainsFunc(panel.Marks, func(m chart.Mark) bool { return m.Form == chart.Area && m.Path || m.Form == chart.Raster })
	for _, t := range panel.Y.Ticks {
		y := a.y(t.At)
		if grid && !panel.Y.Named {
			p.stroke(gridPen, pt(a.left, y), pt(a.right, y))
		}
		p.text(a.left-7, y+4, 1, t.Label, small)
	}
	for _, t := range panel.X.Ticks {
		at := a.x(t.At)
		if grid && !panel.X.Named {
			p.stroke(gridPen, pt(at, a.top), pt(at, a.bottom))
		}
		p.stroke(axisPen, pt(at, a.bottom), pt(at, a.bottom+4))
	}
	p.stroke(axisPen, pt(a.left, a.top), pt(a.left, a.bottom), pt(a.right, a.bottom))
	end := p.tickLabels(panel.X, a.left, a.right-a.left, a.bottom+18)
	if panel.X.Label != "" {
		end += 18
		p.text((a.left+a.right)/2, end, 0.5, panel.X.Label, body)
	}
	p.turned(x+11, (a.top+a.bottom)/2, math.Pi/2, 0.5, panel.Y.Label, body)
	return end + 8
}
