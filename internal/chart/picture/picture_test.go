package picture

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"

	"gonum.org/v1/plot/vg"

	"github.com/optlab-go/optlab/internal/chart"
)

func scene(t *testing.T, p chart.Plot) chart.Scene {
	s, err := chart.Clean(chart.Figure{Frames: [][]chart.Plot{{p}}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestNoSymbolVanishes(t *testing.T) {
	for _, r := range "∇ₖℝ∈θ₀ᵏ²‖∑√≈≤∞→⊙中🙂" {
		var outline vg.Path
		for _, s := range body.spans(string(r)) {
			s.trace(&outline, 0, 0)
		}
		if len(outline) == 0 {
			t.Errorf("%c draws nothing", r)
		}
	}
	if got := body.spans("中")[0].text; got != "[U+4E2D]" {
		t.Errorf("a missing character is written %q", got)
	}
}

func TestThePaletteKeepsTheSeriesColours(t *testing.T) {
	var p chart.Plot
	for i := range chart.Palette {
		p.Series = append(p.Series, chart.Series{Kind: chart.Line, Name: string(rune('a' + i)), X: []float64{0, 1}, Y: []float64{0, float64(i)}})
	}
	small, err := Small(scene(t, p))
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(small))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range append([]string{chart.Paper}, chart.Palette...) {
		want, _ := chart.RGB(name)
		if got := color.NRGBAModel.Convert(img.ColorModel().Convert(want)); got != want {
			t.Errorf("%s became %v", name, got)
		}
	}
}
