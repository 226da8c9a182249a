package picture

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"maps"
	"slices"
)

// paletted reduces a picture to the few colours that it needs, which makes its
// PNG a third of the size. Colours that cover an area are kept exactly; the
// blends along edges share a coarse set.
func paletted(src image.Image) *image.Paletted {
	img := src.(*image.RGBA) // as the canvas makes it
	pixel := func(i int) uint32 { return binary.LittleEndian.Uint32(img.Pix[4*i:]) }
	n := len(img.Pix) / 4
	// eachRun calls f for every run of equal pixels.
	eachRun := func(f func(c uint32, start, end int)) {
		for start, end := 0, 0; start < n; start = end {
			c := pixel(start)
			for end < n && pixel(end) == c {
				end++
			}
			f(c, start, end)
		}
	}
	weight := map[uint32]int{}
	eachRun(func(c uint32, start, end int) {
		if weight[c]++; end-start >= 6 {
			weight[c] += 1000 * (end - start)
		}
	})
	colours := slices.SortedFunc(maps.Keys(weight), func(a, b uint32) int {
		return cmp.Or(weight[b]-weight[a], cmp.Compare(a, b))
	})
	var palette color.Palette
	var chosen []uint32
	index := make(map[uint32]uint8, len(colours))
	for _, c := range colours {
		best, nearest := 1<<30, 0
		for i, other := range chosen {
			if d := distance(c, other); d < best {
				best, nearest = d, i
			}
		}
		flat := weight[c] > 150_000 && best > 12 && len(chosen) < 192
		if (flat || best > 34*34) && len(chosen) < 256 {
			nearest, chosen = len(chosen), append(chosen, c)
			palette = append(palette, color.RGBA{uint8(c), uint8(c >> 8), uint8(c >> 16), 255})
		}
		index[c] = uint8(nearest)
	}
	out := image.NewPaletted(img.Rect, palette)
	eachRun(func(c uint32, start, end int) {
		at := index[c]
		for i := start; i < end; i++ {
			out.Pix[i] = at
		}
	})
	return out
}

// distance is the squared distance between two colours, with a change of hue counted extra.
func distance(a, b uint32) int {
	r, g, bl := int(uint8(a))-int(uint8(b)), int(uint8(a>>8))-int(uint8(b>>8)), int(uint8(a>>16))-int(uint8(b>>16))
	return r*r + g*g + bl*bl + (r-g)*(r-g) + (g-bl)*(g-bl)
}
