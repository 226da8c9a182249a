package chart

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
)

// WriteCSV writes the figure's numbers as they were given, a row for each point.
func (f Figure) WriteCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	var header []string
	for _, k := range f.Knobs {
		header = append(header, Cell(k.Name))
	}
	out.Write(append(header, "plot", "series", "x", "y", "low", "high", "value")) //nolint:errcheck // reported by Error
	for n, frame := range f.Frames {
		setting := make([]string, len(f.Knobs))
		for i, k := range slices.Backward(f.Knobs) {
			setting[i], n = Cell(k.Values[n%len(k.Values)]), n/len(k.Values)
		}
		for _, p := range frame {
			for _, s := range p.Series {
				s.rows(p, func(cells ...string) {
					out.Write(slices.Concat(setting, []string{Cell(p.Title), Cell(s.Name)}, cells)) //nolint:errcheck // as above
				})
			}
		}
	}
	out.Flush()
	return out.Error()
}

func (s Series) rows(p Plot, row func(cells ...string)) {
	at := func(values []float64, i int) string {
		if i >= len(values) {
			return ""
		}
		return strconv.FormatFloat(values[i], 'g', -1, 64)
	}
	on := func(scale Scale, values []float64, i int) string {
		if k := int(values[i]); k >= 0 && k < len(scale.Names) {
			return Cell(scale.Names[k])
		}
		return at(values, i)
	}
	switch s.Kind {
	case Line, Points, Bars:
		for i := range s.Y {
			row(on(p.X, s.X, i), at(s.Y, i), at(s.Lo, i), at(s.Hi, i), "")
		}
	case Bins:
		for i := range s.Y {
			row(at([]float64{s.X[i]/2 + s.X[i+1]/2}, 0), at(s.Y, i), at(s.X, i), at(s.X, i+1), "")
		}
	case Heat:
		for i := range s.Z {
			row(on(p.X, s.X, i%len(s.X)), on(p.Y, s.Y, i/len(s.X)), "", "", at(s.Z, i))
		}
	}
}

// Cell keeps text from being run as a formula by a spreadsheet, by putting an apostrophe before it.
func Cell(text string) string {
	if start := strings.TrimLeft(text, " \t\r\n"); start != "" && strings.Contains("=+-@", start[:1]) {
		return "'" + text
	}
	return text
}
