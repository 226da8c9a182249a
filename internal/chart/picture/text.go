package picture

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

func lazyFont(ttf []byte) func() *sfnt.Font {
	return sync.OnceValue(func() *sfnt.Font {
		f, err := sfnt.Parse(ttf)
		if err != nil {
			panic(err) // the fonts are compiled in
		}
		return f
	})
}

var (
	regular = lazyFont(liberationsansregular.TTF)
	bold    = lazyFont(liberationsansbold.TTF)
	symbols = lazyFont(dejavusans.TTF) // has the mathematics that the others lack

	// Raised and lowered characters are drawn as small ordinary ones, so that all of them match.
	raised, unraised   = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵏⁱⁿᵀ"), []rune("0123456789−+kinT")
	lowered, unlowered = []rune("₀₁₂₃₄₅₆₇₈₉₋₊ₖᵢⱼₗₙₜ"), []rune("0123456789−+kijlnt")
)

// A style is how text looks. Sizes are in pixels.
type style struct {
	size  float64
	color string
	bold  bool
}

// A span is text in one font, at one size and height.
type span struct {
	text       string
	font       *sfnt.Font
	size, rise float64
}

// spans splits text by font. A character that no font has is spelled out as its code.
func (st style) spans(text string) []span {
	var out []span
	for _, r := range text {
		s := span{font: regular(), size: st.size}
		if st.bold {
			s.font = bold()
		}
		if i := slices.Index(raised, r); i >= 0 {
			r, s.size, s.rise = unraised[i], 0.76*st.size, 0.38*st.size
		} else if i := slices.Index(lowered, r); i >= 0 {
			r, s.size, s.rise = unlowered[i], 0.76*st.size, -0.2*st.size
		} else if unicode.IsSpace(r) {
			r = ' '
		}
		switch s.text = string(r); {
		case has(s.font, r):
		case has(symbols(), r):
			s.font = symbols()
		default:
			s.text = fmt.Sprintf("[%U]", r)
		}
		if n := len(out) - 1; n >= 0 && out[n].font == s.font && out[n].rise == s.rise {
			out[n].text += s.text
		} else {
			out = append(out, s)
		}
	}
	return out
}

func has(f *sfnt.Font, r rune) bool {
	glyph, err := f.GlyphIndex(nil, r)
	return err == nil && glyph != 0 && !unicode.IsControl(r)
}

// em is the size at which glyphs are measured, large enough for rounding not to show.
const em = 1024

// trace returns the span's width, and appends its outline at x, y to path unless that is nil.
func (s span) trace(path *vg.Path, x, y float64) float64 {
	var buf sfnt.Buffer
	scale, start := s.size/em/64, x
	at := func(p fixed.Point26_6) vg.Point { return pt(x+float64(p.X)*scale, y-s.rise+float64(p.Y)*scale) }
	for _, r := range s.text {
		glyph, _ := s.font.GlyphIndex(&buf, r) // spans has checked that the font has it
		if path != nil {
			segments, _ := s.font.LoadGlyph(&buf, glyph, fixed.I(em), nil)
			var pen vg.Point
			for _, seg := range segments {
				switch end := at(seg.Args[0]); seg.Op {
				case sfnt.SegmentOpMoveTo:
					path.Move(end)
					pen = end
				case sfnt.SegmentOpLineTo:
					path.Line(end)
					pen = end
				default: // TrueType curves are quadratic, which PDF lacks
					control, end := end.Scale(2.0/3), at(seg.Args[1])
					path.CubeTo(pen.Scale(1.0/3).Add(control), end.Scale(1.0/3).Add(control), end)
					pen = end
				}
			}
		}
		advance, _ := s.font.GlyphAdvance(&buf, glyph, fixed.I(em), xfont.HintingNone)
		x += float64(advance) * scale
	}
	return x - start
}

func (st style) width(text string) float64 {
	total := 0.0
	for _, s := range st.spans(text) {
		total += s.trace(nil, 0, 0)
	}
	return total
}

// wrap breaks text at spaces into lines no wider than width, where it can.
func (st style) wrap(text string, width float64) []string {
	var lines []string
	used, space := 0.0, st.width(" ")
	for _, word := range strings.Fields(text) {
		w := st.width(word)
		if n := len(lines) - 1; n >= 0 && used+space+w <= width {
			lines[n], used = lines[n]+" "+word, used+space+w
		} else {
			lines, used = append(lines, word), w
		}
	}
	return lines
}

// text writes on the baseline y. The share align of its width lies left of x.
// Only SVG gets real text: the other back ends cannot mix fonts or write Greek.
func (p *painter) text(x, y, align float64, text string, st style) {
	if p.canvas == nil {
		return
	}
	x -= align * st.width(text)
	p.color(st.color, 1)
	var outline vg.Path
	for _, s := range st.spans(text) {
		if p.format != SVG {
			x += s.trace(&outline, x, y)
			continue
		}
		face := font.Face{Font: font.Font{Size: vg.Length(s.size), Variant: "Sans"}, Face: s.font}
		if st.bold {
			face.Font.Weight = xfont.WeightBold
		}
		p.canvas.FillString(face, pt(x, y-s.rise), s.text)
		x += s.trace(nil, 0, 0)
	}
	if outline != nil {
		p.canvas.Fill(outline)
	}
}

// turned is text, rotated anticlockwise about x, y.
func (p *painter) turned(x, y, angle, align float64, text string, st style) {
	if p.canvas != nil && text != "" {
		p.canvas.Push()
		p.canvas.Translate(pt(x, y))
		p.canvas.Rotate(angle)
		p.text(0, 0, align, text, st)
		p.canvas.Pop()
	}
}

// paragraph writes wrapped text below y, and returns the y below it.
func (p *painter) paragraph(x, y, width float64, text string, st style) float64 {
	for _, line := range st.wrap(text, width) {
		p.text(x, y+st.size, 0, line, st)
		y += 1.35 * st.size
	}
	return y
}
