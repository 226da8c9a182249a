package table

import (
	"fmt"
	"slices"
)

// ReadLike reads new rows with the features of an earlier table, in that
// table's order. Columns are matched by name where both have a header, and
// otherwise by position. Each category's labels are the new source's own. With
// targets, it reads those too and drops the rows that have none.
func ReadLike(src Source, f Format, like Schema, targets bool) (*Table, error) {
	return src.table(f, func(g *grid) (*Table, error) {
		wanted := like.Features
		if targets && g.targets == nil {
			if like.Target.Position < 0 {
				return nil, fmt.Errorf("it needs a file of targets too: name it with %s", FormatOption("TargetFile", "FILE"))
			}
			wanted = append(slices.Clip(wanted), like.Target)
		}
		if err := g.widen(like.Columns); err != nil {
			return nil, err
		}
		columns, err := g.match(wanted, like)
		if err != nil {
			return nil, err
		}
		if targets && g.targets != nil {
			wanted, columns = append(slices.Clip(wanted), like.Target), append(columns, g.targets.columns[0])
		}
		for i, c := range columns {
			if err := c.readAs(wanted[i]); err != nil {
				return nil, err
			}
		}
		if n := len(like.Features); targets {
			return g.extract(columns[:n], columns[n]), nil
		}
		return g.extract(columns, nil), nil
	})
}

// readAs makes the column one of the same kind as f.
func (c *column) readAs(f Feature) error {
	words, _ := c.strays()
	// Among categories that are numbers, a sign such as "-" is a gap, as it was in f.
	if f.Categories == nil || len(words) == 0 && !slices.ContainsFunc(f.Categories, isGap) {
		if err := c.asNumbers(); err != nil || f.Categories == nil {
			return err
		}
	}
	return c.asCategories()
}

// widen gives a sparse grid the columns of zeros that its file had no need to mention.
func (g *grid) widen(columns int) error {
	if !g.sparse || len(g.columns) == columns {
		return nil
	}
	if len(g.columns) > columns {
		g.note("Features past index %d are left out: the training rows had none.", columns-1)
		return nil
	}
	wide, err := newSparseGrid(g.rows, columns-1)
	if err != nil {
		return err
	}
	for i := range g.rows {
		copy(wide.addRow(), g.row(i))
	}
	for _, c := range wide.columns[len(g.columns):] {
		c.grid, c.numbers = g, g.rows
		g.columns = append(g.columns, c)
	}
	g.cells = wide.cells
	return nil
}

func (g *grid) match(wanted []Feature, like Schema) (columns []*column, err error) {
	if g.named && like.Named {
		return g.matchNames(wanted)
	}
	width, target := len(g.columns), like.Target.Position
	for i, f := range wanted {
		switch {
		case width == like.Columns || g.sparse:
			i = f.Position
		case len(wanted) > len(like.Features):
			return nil, fmt.Errorf("it has %s, want %d like the training rows", Count(width, "column"), like.Columns)
		case width == like.Columns-1 && target >= 0:
			if i = f.Position; i > target {
				i--
			}
		case width != len(wanted):
			return nil, fmt.Errorf("it has %s, want the %d features, or all %d columns of the training rows", Count(width, "column"), len(wanted), like.Columns)
		}
		columns = append(columns, g.columns[i])
	}
	if !g.sparse {
		g.note("Columns are matched by position, as there are no names to go by.")
	}
	return columns, nil
}

func (g *grid) matchNames(wanted []Feature) (columns []*column, err error) {
	byKey := map[string][]*column{}
	for _, c := range g.columns {
		byKey[nameKey(c.name)] = append(byKey[nameKey(c.name)], c)
	}
	for _, f := range wanted {
		key := nameKey(f.Name)
		alike := byKey[key]
		if len(alike) == 0 {
			return nil, fmt.Errorf("it has no column %q, which the training rows had: its columns are %s", f.Name, List(names(g.columns)))
		}
		// Among columns named alike, the same spelling wins, then the same place, and then the first.
		i := slices.IndexFunc(alike, func(c *column) bool { return c.name == f.Name && c.position == f.Position })
		if i < 0 {
			i = max(0, slices.IndexFunc(alike, func(c *column) bool { return c.name == f.Name }))
		}
		columns = append(columns, alike[i])
		byKey[key] = slices.Delete(alike, i, i+1)
	}
	return columns, nil
}
