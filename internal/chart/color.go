package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strconv"
)

// Palette colours series in order. It is Okabe and Ito's set for colour-blind
// readers, with an indigo and a brown in place of their yellow and black.
var Palette = []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#4b3c9e", "#8c6d31"}

// The colours of things that are not series.
const (
	Ink       = "#24292f"
	Grey      = "#6a737d"
	Paper     = "#ffffff"
	Terrain   = "#4a6f94" // contours
	Highlight = "#e8b730" // a shaded range
	Push      = "#d81b60" // the arrow of a gradient step
	Void      = "#e3e6ea" // a cell with no value
)

// Dark gives the colours that change on a dark background.
var Dark = map[string]string{
	Ink: "#e6e8eb", Grey: "#a3abb5", Terrain: "#7fa6cc", Void: "#34383e",
	"#0072b2": "#3d9be0", "#d55e00": "#f07a2b", "#009e73": "#1fbf92", "#56b4e9": "#a5dcfa",
	Push: "#ff5c93", "#4b3c9e": "#9d8ff0", "#8c6d31": "#bd9e5a",
}

// Ramp is the colour scale of heat maps, from low to high: samples of viridis.
var Ramp = []string{"#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725"}

// Dashes tell series apart when the colours run out. The second is the dashed style.
var dashes = [][]float64{nil, {6, 4}, {2, 3}, {9, 3, 2, 3}}

// RGB reads a colour written as "#rrggbb".
func RGB(hex string) (c color.NRGBA, ok bool) {
	if len(hex) != 7 || hex[0] != '#' {
		return c, false
	}
	n, err := strconv.ParseUint(hex[1:], 16, 32)
	return color.NRGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 255}, err == nil
}

// Shade returns the colour at u, from 0 to 1, on the Ramp.
func Shade(u float64) color.NRGBA {
	u = min(max(u, 0), 1) * float64(len(Ramp)-1)
	i := min(int(u), len(Ramp)-2)
	a, _ := RGB(Ramp[i])
	b, _ := RGB(Ramp[i+1])
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (u-float64(i))*(float64(b)-float64(a)) + 0.5) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// slots gives each series of a plot its place in the palette, from 0. A group
// keeps the place that known records for it, or the one that it asks for, unless
// another group of this plot has it. Unnamed series each get their own.
func slots(series []Series, known map[string]int) []int {
	out := make([]int, len(series))
	mine, taken := map[string]int{}, map[int]bool{}
	for i, s := range series {
		if s.Color != "" || !s.Coloured() {
			continue
		}
		group := cmp.Or(s.Group, s.Name)
		slot, ok := mine[group]
		if !ok || group == "" {
			if slot, ok = known[group]; !ok {
				slot = max(s.Slot-1, 0)
			}
			for taken[slot] {
				slot++
			}
			mine[group], taken[slot] = slot, true
			if group != "" {
				known[group] = slot
			}
		}
		out[i] = slot
	}
	return out
}

// Coloured reports whether the series takes its colour from the palette.
func (s Series) Coloured() bool {
	return slices.Contains([]Kind{Line, Points, Bars, Bins, Arrows, Crosses}, s.Kind)
}
