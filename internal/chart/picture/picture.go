// Package picture draws a scene as PNG, SVG or PDF, on gonum/plot's canvases.
// It imports only those three back ends and three fonts, since every chart
// cell pays for what is linked.
package picture

import (
	"bytes"
	"html"
	"image/color"
	"image/png"
	"io"
	"strings"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/optlab-go/optlab/internal/chart"
)

// A Format is a kind of picture file.
type Format int

// The formats.
const (
	PNG Format = iota
	SVG
	PDF
)

// A painter draws in pixels, with y counted down from the top.
type painter struct {
	canvas vg.Canvas // nil while measuring
	format Format
	frugal bool  // contours have no outlines, which take most of a PNG's bytes
	widths []int // of the images drawn so far
}

func pt(x, y float64) vg.Point { return vg.Point{X: vg.Length(x), Y: vg.Length(-y)} }

// Width returns the width at which the scene's picture is meant to be seen, in CSS pixels.
func Width(s chart.Scene) float64 {
	if s.Columns == 1 {
		return 680
	}
	return float64(720 + 70*min(s.Columns, 4))
}

// Write draws the scene's starting frame. A PNG has two dots to a pixel.
func Write(w io.Writer, s chart.Scene, format Format) error {
	return write(w, s, painter{format: format}, 2)
}

// smallSize is the most bytes that a notebook's picture should take.
const smallSize = 22_000

// Small returns the PNG for a notebook, about 860 dots wide unless that takes too many bytes.
func Small(s chart.Scene) ([]byte, error) {
	var b bytes.Buffer
	scale := max(1, 850/Width(s))
	err := write(&b, s, painter{frugal: true}, scale)
	if err == nil && b.Len() > smallSize && scale > 1 {
		b.Reset()
		err = write(&b, s, painter{frugal: true}, 1)
	}
	return b.Bytes(), err
}

func write(w io.Writer, s chart.Scene, p painter, scale float64) error {
	width, height := vg.Length(Width(s)), vg.Length(new(painter).scene(s))
	paint := func(c vg.Canvas) {
		c.Push()
		c.Translate(vg.Point{Y: height})
		if p.canvas = c; p.format == SVG {
			p.box(0, 0, float64(width), float64(height), chart.Paper, 1)
		}
		p.scene(s)
		c.Pop()
	}
	switch p.format {
	case SVG:
		c := vgsvg.New(width, height)
		paint(c)
		return writeSVG(w, c, s.Describe())
	case PDF:
		undated()
		c := vgpdf.New(width, height)
		paint(c)
		_, err := c.WriteTo(w)
		return err
	}
	c := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(int(72*scale)))
	paint(c)
	return png.Encode(w, paletted(c.Image()))
}

// undated makes the same chart give the same PDF.
var undated = sync.OnceFunc(func() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
})

// writeSVG adds what the canvas cannot express: a description, round joins, and fonts that every reader has.
func writeSVG(w io.Writer, c *vgsvg.Canvas, description string) error {
	var b bytes.Buffer
	if _, err := c.WriteTo(&b); err != nil {
		return err
	}
	description = strings.Map(func(r rune) rune { return max(r, ' ') }, description) // XML has no control characters
	_, err := strings.NewReplacer(
		`/xlink">`, `/xlink" role="img" stroke-linejoin="round" font-family="Liberation Sans,Arial,Helvetica,sans-serif">`+
			"\n<desc>"+html.EscapeString(description)+"</desc>",
		`style="font-family:Liberation Sans;font-variant:normal;`, `xml:space="preserve" style="`,
		`style="font-family:DejaVu Sans;`, `style="font-family:DejaVu Sans,sans-serif;`,
		`href="data:image/jpg;`, `href="data:image/png;`,
	).WriteString(w, b.String())
	return err
}

// straight is a colour whose channels are not multiplied by its alpha, as the PDF canvas assumes.
type straight color.NRGBA

func (c straight) RGBA() (r, g, b, a uint32) { return color.RGBA(c).RGBA() }

func (p *painter) color(hex string, alpha float64) {
	c, _ := chart.RGB(hex)
	if c.A = uint8(255*alpha + 0.5); p.format == PDF {
		p.canvas.SetColor(straight(c))
	} else {
		p.canvas.SetColor(c)
	}
}

func (p *painter) fill(path vg.Path, hex string, alpha float64) {
	if p.canvas != nil && len(path) > 0 {
		p.color(hex, alpha)
		p.canvas.Fill(path)
	}
}

// A pen is how a line looks.
type pen struct {
	color        string
	alpha, width float64
	dash         []float64
}

func (p *painter) stroke(pen pen, points ...vg.Point) {
	if p.canvas == nil || len(points) < 2 || pen.width == 0 {
		return
	}
	var dash []vg.Length
	for _, d := range pen.dash {
		dash = append(dash, vg.Length(d))
	}
	p.color(pen.color, pen.alpha)
	p.canvas.SetLineWidth(vg.Length(pen.width))
	p.canvas.SetLineDash(dash, 0)
	piece := len(points)
	if p.format == PNG && (dash == nil || piece > 400) {
		piece = 24 // the rasteriser takes quadratic time over a long zigzag
	}
	for i := 0; i < len(points)-1; i += piece {
		if pen.alpha == 1 && dash == nil {
			p.canvas.Stroke(polyline(points[max(i-1, 0):min(i+piece+1, len(points))])) // overlap, to keep the join
		} else {
			p.canvas.Stroke(polyline(points[i:min(i+piece+1, len(points))]))
		}
	}
}

func polyline(points []vg.Point) vg.Path {
	path := make(vg.Path, 0, len(points)+1)
	for i, point := range points {
		if i == 0 {
			path.Move(point)
		} else {
			path.Line(point)
		}
	}
	return path
}

func polygon(points ...vg.Point) vg.Path {
	if len(points) == 0 {
		return nil
	}
	path := polyline(points)
	path.Close()
	return path
}

func (p *painter) box(x0, y0, x1, y1 float64, hex string, alpha float64) {
	p.fill(polygon(pt(x0, y0), pt(x1, y0), pt(x1, y1), pt(x0, y1)), hex, alpha)
}
