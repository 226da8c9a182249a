package table

import (
	"math"
	"slices"
)

func (g *grid) summarise(listed []*column, target *column) Summary {
	s := Summary{Rows: g.rows, Task: Regression, Features: []ColumnSummary{}}
	s.Target = TargetSummary{Name: target.name, Missing: target.missing, Mean: target.mean()}
	if target.category {
		s.Task, s.Target.Classes = Classification, map[string]int{}
		for i, label := range target.labels {
			s.Target.Classes[label] = target.counts[i]
		}
	}
	for _, c := range listed {
		feature := ColumnSummary{Name: c.name, Kind: "number", Missing: c.missing, Mean: c.mean(), Categories: c.labels, SetAside: c.aside}
		if c.category {
			feature.Kind = "category"
		}
		s.Features = append(s.Features, feature)
		if c.missing == g.rows {
			g.note("%q is set aside: it has no values.", c.name)
		} else if c.aside != "" && c.aside != asIgnored {
			g.note("%q is set aside: it holds %s. To use it, add %s.", c.name, c.aside, columnOption("Keep", c.name))
		}
	}
	gappy := slices.DeleteFunc(append([]*column{target}, listed...), func(c *column) bool { return c.missing == 0 })
	for i := 0; i < g.rows && len(gappy) > 0; i++ {
		if slices.ContainsFunc(gappy, func(c *column) bool { _, isWord := wordIndex(*c.cell(i)); return math.IsNaN(*c.cell(i)) && !isWord }) {
			s.RowsWithMissing++
		}
	}
	return s
}

func (c *column) feature() Feature { return Feature{c.name, c.position, c.labels} }

// extract uses the grid up. It packs the features of the rows that have a
// target into the grid's own memory. Without a target it keeps every row.
func (g *grid) extract(features []*column, target *column) *Table {
	t := &Table{Schema: Schema{Columns: len(g.columns), Named: g.named}, X: g.cells[:0]}
	for _, c := range features {
		t.Features = append(t.Features, c.feature())
	}
	if target != nil {
		if t.Target, t.Y = target.feature(), make([]float64, 0, g.rows-target.missing); target.grid != g {
			t.Target.Position = -1
			g.notes = append(g.notes, slices.DeleteFunc(target.grid.notes, func(note string) bool { return slices.Contains(g.notes, note) })...)
		}
		if target.missing > 0 {
			g.note("Dropped %s with no target.", Count(target.missing, "row"))
		}
	}
	row := make([]float64, len(g.columns))
	for i := range g.rows {
		if target != nil {
			if math.IsNaN(*target.cell(i)) {
				continue
			}
			t.Y = append(t.Y, *target.cell(i))
		}
		copy(row, g.row(i))
		for _, f := range t.Features {
			t.X = append(t.X, row[f.Position])
		}
		t.Rows++
	}
	t.X, t.Summary.Notes = slices.Clip(t.X), append([]string{}, g.notes...)
	return t
}
