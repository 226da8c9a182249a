package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Read works out what a source's columns are, and returns the rows that have a target.
func Read(src Source, o Options) (*Table, error) {
	return src.table(o.Format, func(g *grid) (*Table, error) { return g.interpret(o) })
}

func (src Source) table(f Format, from func(*grid) (*Table, error)) (t *Table, err error) {
	var g *grid
	if err = f.check(); err == nil {
		g, err = src.load(f)
	}
	if err == nil {
		if g.tally(); g.targets != nil {
			g.targets.tally()
		}
		t, err = from(g)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.Name, err)
	}
	return t, nil
}

// A role is what the user said of a column.
type role int

const (
	guessed role = iota
	kept
	categorical
	ignored
)

func (g *grid) roles(o Options) (map[*column]role, error) {
	roles := map[*column]role{}
	for r, names := range [][]string{kept: o.Keep, categorical: o.Categories, ignored: o.Ignore} {
		for _, name := range names {
			c, err := g.find(name)
			if err != nil {
				return nil, err
			}
			roles[c] = role(r)
		}
	}
	return roles, nil
}

// find returns the column with this name, in any letter case, or with this number.
func (g *grid) find(name string) (*column, error) {
	for _, key := range []func(string) string{clean, nameKey} {
		want := key(name)
		matches := slices.DeleteFunc(slices.Clone(g.columns), func(c *column) bool { return key(c.name) != want })
		if len(matches) == 1 {
			return matches[0], nil
		} else if len(matches) > 1 {
			return nil, fmt.Errorf("columns %d and %d are both named %q: give the number of the one that you mean", matches[0].position+1, matches[1].position+1, name)
		}
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(g.columns) {
		return g.columns[n-1], nil
	}
	return nil, fmt.Errorf("it has no column %q: give a number from 1 to %d, or one of %s", name, len(g.columns), List(names(g.columns)))
}

func names(columns []*column) (list []string) {
	for _, c := range columns {
		list = append(list, c.name)
	}
	return list
}

func (g *grid) interpret(o Options) (*Table, error) {
	if o.Task != "" && o.Task != Regression && o.Task != Classification {
		return nil, fmt.Errorf("the task is %q, want %q or %q", o.Task, Regression, Classification)
	}
	if len(g.columns) == 1 && g.targets == nil && g.lastLine > 0 {
		return nil, fmt.Errorf("it has one column, want features and a target: if a line holds several, name what separates them, as in %s", FormatOption("Separator", ":"))
	}
	roles, err := g.roles(o)
	if err != nil {
		return nil, err
	}
	target, err := g.givenTarget(o.Target)
	if err != nil {
		return nil, err
	}
	if likely := g.guessTarget(g.columns); o.Task == Classification && target == nil && likely != nil && roles[likely] == guessed && likely.numbers > 0 {
		roles[likely] = categorical // so that a class among numbers is no typo
	}
	var listed []*column
	blank := 0
	for _, c := range g.columns {
		switch {
		case c == target:
		case c.heading == "" && c.missing == g.rows:
			blank++
		case roles[c] == guessed && c.numbersRows():
			g.note("%q only numbers or names the rows, so it is no feature. To use it, add %s.", c.name, columnOption("Keep", c.name))
		default:
			listed = append(listed, c)
			if err := c.settle(roles[c]); err != nil {
				return nil, err
			}
		}
	}
	if blank > 0 {
		g.note("Dropped %s with no name and no values.", Count(blank, "column"))
	}
	if target == nil {
		if target = g.guessTarget(listed); target == nil {
			return nil, fmt.Errorf("no column looks like a target: name one, as in %s", columnOption("Target", g.columns[0].name))
		}
		listed = slices.DeleteFunc(listed, func(c *column) bool { return c == target })
		if !g.sparse {
			g.note("The target is taken to be %q. To choose another, use %s.", target.name, columnOption("Target", "NAME"))
		}
	}
	if roles[target] == categorical {
		o.Task = cmp.Or(o.Task, Classification)
	}
	if err := target.settleTarget(o.Task); err != nil {
		return nil, err
	}
	summary := g.summarise(listed, target)
	t := g.extract(slices.DeleteFunc(listed, func(c *column) bool { return c.aside != "" }), target)
	summary.Notes = t.Summary.Notes
	t.Summary = summary
	return t, nil
}

func (g *grid) givenTarget(name string) (*column, error) {
	switch {
	case g.targets != nil && name != "":
		return nil, fmt.Errorf("its targets are in a file of their own, so the column %q cannot be the target", name)
	case g.targets != nil:
		target := g.targets.columns[0]
		target.name = cmp.Or(target.heading, "target")
		return target, nil
	case name != "":
		return g.find(name)
	}
	return nil, nil
}

// guessTarget prefers a column that is named as one, then the last, then the first.
func (g *grid) guessTarget(columns []*column) *column {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.aside == asIgnored || c.aside == asRemarks || c.missing == g.rows })
	usable := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return c.aside != "" })
	if i := slices.IndexFunc(usable, func(c *column) bool { return isAny(c.name, "target", "label", "class") }); i >= 0 {
		return usable[i]
	} else if len(usable) == 0 {
		return nil
	} else if last := columns[len(columns)-1]; last.aside == "" {
		return last
	}
	return usable[0]
}

// numbersRows reports whether the column is the index that R, pandas or a spreadsheet adds.
func (c *column) numbersRows() bool {
	g, key := c.grid, nameKey(c.heading)
	whole := c.numbers == g.rows && !c.fractional
	switch {
	case len(g.columns) < 3 && g.targets == nil || g.lastLine == 0: // it is the only feature, or in an array
		return false
	case strings.HasPrefix(key, "unnamed0") || key == "rownames":
		return true
	case c.position > 0:
		return false
	case g.named && key == "":
		return whole || c.texts == g.rows && len(c.words) == min(g.rows, maxWords)
	case !whole || g.rows < 5 || !isAny(key, "", "x", "1", "#", "index", "row", "no", "nr", "id") || *c.cell(0) != 0 && *c.cell(0) != 1:
		return false
	}
	for i := range g.rows {
		if *c.cell(i) != *c.cell(0)+float64(i) {
			return false
		}
	}
	return c.heading != "x" // R calls it X
}

// Two reasons to set a column aside, which also keep it from counting as the last.
const (
	asIgnored = "ignored"
	asRemarks = "remarks under no name"
)

func (c *column) settle(r role) error {
	switch {
	case r == ignored:
		c.category, c.aside = c.texts > c.numbers, asIgnored
		return nil
	case c.missing == c.grid.rows:
		c.aside = "no values"
		return nil
	case r == guessed && c.grid.named && c.heading == "" && 2*c.missing > c.grid.rows:
		c.category, c.aside = c.texts > 0, asRemarks
		return nil
	case r == categorical:
		return c.asCategories()
	}
	if err := c.guess(); err != nil {
		return err
	}
	if r == kept && c.aside != "" {
		c.aside = ""
		return c.asCategories()
	}
	if r == guessed && !c.category {
		c.aside = c.numbersAside()
	}
	return nil
}

// numbersAside says why a column of numbers measures nothing, if its name and values agree on that.
func (c *column) numbersAside() string {
	const enough = 10_000
	lower := strings.ToLower(c.heading)
	if lower == "id" || strings.HasSuffix(c.heading, "Id") || strings.HasSuffix(c.heading, "ID") || strings.HasSuffix(lower, "_id") || strings.HasSuffix(lower, " id") {
		if kinds := len(c.values(enough)); !c.fractional && c.numbers >= 5 && (kinds > enough || 10*kinds > 9*c.numbers) {
			return "identifiers"
		}
	}
	words := strings.FieldsFunc(lower, func(r rune) bool { return !unicode.IsLetter(r) })
	if mean := c.mean(); mean != nil && (slices.Contains(words, "date") || strings.HasSuffix(c.heading, "Date")) {
		if *mean > 1800_00_00 && *mean < 2200_00_00 || *mean > 20_000 && *mean < 80_000 { // 20240319, or a spreadsheet's count of days
			return "dates or times"
		}
	}
	return ""
}

// settleTarget makes the column numbers or classes.
func (c *column) settleTarget(task string) error {
	g := c.grid
	_, texts := c.strays()
	switch {
	case c.missing == g.rows:
		return fmt.Errorf("the target %q has no values", c.name)
	case task == Regression && texts > c.numbers:
		return fmt.Errorf("the target %q holds words such as %.40q, so it cannot be a regression's", c.name, c.words[0].text)
	case c.category:
		return nil
	case task == Regression || task == Classification && texts == 0:
		if err := c.asNumbers(); err != nil || task == Regression {
			return err
		}
		return c.asCategories()
	case task == Classification:
		return c.asCategories()
	}
	if err := c.guess(); err != nil {
		return err
	}
	switch {
	case c.aside != "":
		return fmt.Errorf("the target %q holds %s: choose another, or insist on classes with --task classification (in a cell, .Classes())", c.name, c.aside)
	case c.numbers+c.texts == 0:
		return errors.New("no row has a target")
	case !c.category && c.looksLikeClasses():
		if err := c.asCategories(); err != nil {
			return err
		}
		g.note("The target's %d values are read as classes. For a regression, use --task regression (in a cell, .Regression()).", len(c.labels))
	case !c.category && !c.fractional && len(c.values(2*few)) <= 2*few:
		g.note("The target's whole numbers are read as amounts. For classes, use --task classification (in a cell, .Classes()).")
	}
	return nil
}

// looksLikeClasses holds for two values, and for a few that count up from 0 or 1. Grades from 3 to 8 are amounts.
func (c *column) looksLikeClasses() bool {
	values := slices.Sorted(maps.Keys(c.values(MaxCategories)))
	n := len(values)
	if c.fractional || n < 2 || n > MaxCategories {
		return false
	}
	named := !c.grid.sparse && isAny(c.name, "label", "class")
	counted := math.Abs(values[0]) <= 1 && values[n-1] < 1.5*float64(n) && n <= 30
	return n == 2 || 2*n <= c.numbers && (named || counted)
}
