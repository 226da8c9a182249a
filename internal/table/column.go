package table

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A column is one column of a grid, and what has been found out about it.
type column struct {
	grid     *grid
	position int
	heading  string // as in the file; it may be empty
	name     string

	words  []word // in order of appearance, up to maxWords
	index  map[string]int
	signed bool // some number was written with a plus

	// These are set by tally.
	numbers, missing int
	texts            int // cells that hold a word
	sum              float64
	fractional       bool

	category bool
	labels   []string
	counts   []int  // of each label
	aside    string // why it is not used
}

type word struct {
	text        string
	line, count int
}

// maxWords leaves room for several spellings of each category. Further words share one index.
const maxWords = 4 * MaxCategories

func (c *column) intern(text string, line int) float64 {
	i, known := c.index[text]
	if !known {
		if i = len(c.words); i < maxWords {
			if c.index == nil {
				c.index = map[string]int{}
			}
			text = strings.Clone(text)
			c.index[text], c.words = i, append(c.words, word{text: text, line: line})
		}
	}
	return wordCell(i)
}

func (c *column) cell(i int) *float64 { return &c.grid.cells[i*len(c.grid.columns)+c.position] }

// sumScale keeps a sum of finite numbers finite, and changes none of its digits.
const sumScale = 0x1p-32

// tally counts what each column holds, in one pass along the rows.
func (g *grid) tally() {
	for i := range g.rows {
		for j, v := range g.row(i) {
			c := g.columns[j]
			if !math.IsNaN(v) {
				c.numbers, c.sum = c.numbers+1, c.sum+v*sumScale
				c.fractional = c.fractional || v != math.Trunc(v)
			} else if w, ok := wordIndex(v); !ok {
				c.missing++
			} else if c.texts++; w < maxWords {
				c.words[w].count++
			}
		}
	}
}

func (c *column) mean() *float64 {
	if c.category || c.numbers == 0 {
		return nil
	}
	mean := c.sum / float64(c.numbers) / sumScale
	return &mean
}

// values counts the column's distinct numbers, and stops once it has over limit.
func (c *column) values(limit int) map[float64]int {
	seen := map[float64]int{}
	for i := 0; i < c.grid.rows && len(seen) <= limit && c.numbers > 0; i++ {
		if v := *c.cell(i); !math.IsNaN(v) {
			seen[v]++
		}
	}
	return seen
}

// strays returns the words that cannot stand for a missing number, and how many cells hold them.
func (c *column) strays() (words []word, cells int) {
	cells = c.texts
	for _, w := range c.words {
		if isGap(w.text) {
			cells -= w.count
		} else if w.count > 0 {
			words = append(words, w)
		}
	}
	return words, cells
}

// few is how many distinct values a column of codes may have.
const few = 12

// guess decides whether the column holds numbers or categories, or is of no use.
func (c *column) guess() error {
	words, texts := c.strays()
	if texts == 0 {
		return c.asNumbers()
	}
	if 2*share(words, IsDate) > 1 && texts > c.numbers {
		c.category, c.aside = true, "dates or times"
		return nil
	}
	common := 10*texts >= texts+c.numbers
	repeats := texts >= 3*len(words)
	units := c.checkUnits(words)
	if units != nil && texts > c.numbers && (len(words) > few || !repeats) {
		return units
	}
	if c.numbers > 0 {
		codes := common && len(words) > few && units == nil // such as tickets, some with letters
		grades := len(c.values(few)) <= few && (texts > c.numbers || common && repeats)
		if !codes && !grades {
			return c.asNumbers()
		}
		c.grid.note("%q mixes numbers with words such as %.40q, so it is read as text.", c.name, words[0].text)
	}
	present, kinds := c.texts+c.numbers, len(c.words)+len(c.values(MaxCategories))
	if kinds == present && kinds >= 5 || 2*kinds > present && kinds > 2*few || len(c.words) == maxWords {
		c.category, c.aside = true, "identifiers or free text"
	} else if c.asCategories() != nil {
		c.category, c.aside = true, fmt.Sprintf("over %d categories", MaxCategories)
	}
	return nil
}

// share is the part of the words' cells that pass a test.
func share(words []word, test func(string) bool) float64 {
	passed, all := 0, 0
	for _, w := range words[:min(len(words), 100)] {
		if all += w.count; test(w.text) {
			passed += w.count
		}
	}
	return float64(passed) / float64(all)
}

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		month = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
		clock = `\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[+-]\d\d:?(\d\d)?)?`
		day   = `\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}|(19|20)\d\d[-/](0\d|1[012])|\d{4}年\d+月\d+日|` +
			`\d{1,2}[- .]+` + month + `([- ,]+\d{2,4})?|` + month + `[- ]\d{1,4}(,? \d{4})?`
	)
	return regexp.MustCompile(`(?i)^(([a-z]+day,? |[a-z]{3}, )?(` + day + `)([t ,]+` + clock + `)?|` + clock + `)$`)
})

// IsDate reports whether text is written as a date or a time of day.
func IsDate(text string) bool {
	return strings.ContainsAny(text, "0123456789") && datePattern().MatchString(text)
}

// unitOf returns what stands around the number in text such as "39.1 mm" or "$5".
func unitOf(text string) (unit string, ok bool) {
	rest := strings.TrimLeft(text, "$€£¥₹ -")
	end := strings.LastIndexAny(rest, "0123456789") + 1
	if end == 0 || len(rest)-end > 8 || !isNumber(rest[:end]) {
		return "", false
	}
	return strings.Trim(text[:len(text)-len(rest)]+rest[end:], " -"), true
}

// checkUnits refuses a column whose words are mostly numbers, with one unit or in another style.
func (c *column) checkUnits(words []word) error {
	for _, w := range words[:min(len(words), 3)] {
		unit, ok := unitOf(w.text)
		if !ok || 2*share(words, func(text string) bool { other, ok := unitOf(text); return ok && other == unit }) <= 1 {
			continue
		}
		if unit == "" {
			return c.notNumber(w)
		}
		return fmt.Errorf("%s %d, %q: %.40q is a number with %q beside it: save plain numbers, or use %s or %s",
			c.grid.place, w.line, c.name, w.text, unit, columnOption("Categories", c.name), columnOption("Ignore", c.name))
	}
	return nil
}

func (c *column) notNumber(w word) error {
	where := fmt.Sprintf("%s %d, %q", c.grid.place, w.line, c.name)
	switch mark := markOf(w.text); {
	case w.line == c.grid.firstLine && c.grid.named && !strings.ContainsAny(w.text, "0123456789"):
		return fmt.Errorf("%s: %.40q is not a finite number, in a column of numbers: correct it; or use %s if it means no value, or %s if this line is the header",
			where, w.text, FormatOption("Missing", []string{fmt.Sprintf("%.40s", w.text)}), FormatOption("Skip", w.line-1))
	case mark != 0:
		return fmt.Errorf("%s: %q has another decimal mark than the numbers around it: correct it, or use %s", where, w.text, FormatOption("Decimal", string(mark)))
	case isNumber(w.text):
		return fmt.Errorf("%s: %w", where, unclearMark(w.text))
	}
	return fmt.Errorf("%s: %.40q is not a finite number, in a column of numbers: correct it; or use %s if it means no value, or %s if the column holds categories",
		where, w.text, FormatOption("Missing", []string{fmt.Sprintf("%.40s", w.text)}), columnOption("Categories", c.name))
}

// asNumbers makes the column one of numbers, or names the first cell that is none.
func (c *column) asNumbers() error {
	if words, _ := c.strays(); len(words) > 0 {
		return c.notNumber(words[0])
	}
	if c.texts > 0 {
		for i := range c.grid.rows {
			if math.IsNaN(*c.cell(i)) {
				*c.cell(i) = math.NaN()
			}
		}
		c.grid.note("In %q, %.40q on %s %d is read as a missing value.", c.name, c.words[0].text, c.grid.place, c.words[0].line)
		c.missing, c.texts, c.words = c.missing+c.texts, 0, nil
	}
	return nil
}

// asCategories replaces each cell by the index of its label. Numbers come
// first, rising; words follow in order, each in its commonest spelling.
func (c *column) asCategories() error {
	values := c.values(MaxCategories)
	best, totals := map[string]word{}, map[string]int{}
	for _, w := range c.words {
		if key := LabelKey(w.text); w.count > 0 {
			if totals[key] += w.count; w.count > best[key].count {
				best[key] = w
			}
		}
	}
	if len(values)+len(best) > MaxCategories || len(c.words) == maxWords {
		return fmt.Errorf("%q has over %d distinct values, past the limit for categories and classes: group them, or use %s", c.name, MaxCategories, columnOption("Ignore", c.name))
	}
	numbers, keys := slices.Sorted(maps.Keys(values)), slices.Sorted(maps.Keys(best))
	c.category, c.labels = true, []string{}
	for _, v := range numbers {
		label := numberLabel(v)
		if c.signed && v > 0 {
			label = "+" + label
		}
		c.labels, c.counts = append(c.labels, label), append(c.counts, values[v])
	}
	for _, key := range keys {
		c.labels, c.counts = append(c.labels, best[key].text), append(c.counts, totals[key])
	}
	codes, respelled := make([]float64, len(c.words)), ""
	for i, w := range c.words {
		at, _ := slices.BinarySearch(keys, LabelKey(w.text))
		if codes[i] = float64(len(numbers) + at); w.count > 0 && w.text != best[keys[at]].text {
			respelled = cmp.Or(respelled, fmt.Sprintf("In %q, %.40q on %s %d is read as %.40q.", c.name, w.text, c.grid.place, w.line, best[keys[at]].text))
		}
	}
	if respelled != "" {
		c.grid.note("%s", respelled)
	}
	for i := range c.grid.rows {
		cell := c.cell(i)
		if w, ok := wordIndex(*cell); ok {
			*cell = codes[w]
		} else if at, found := slices.BinarySearch(numbers, *cell); found {
			*cell = float64(at)
		}
	}
	return nil
}
