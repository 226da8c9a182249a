package table

import (
	"fmt"
	"slices"
	"strings"
)

// A layout says where in a sheet of cells the table stands.
type layout struct {
	names     []string // nil if there is no header
	firstLine int      // of the data
	width     int
	separator rune // 0 in a workbook, whose rows end at their last value
	notes     []string
}

// filledWidth is the number of cells up to the last that is not blank.
func filledWidth(cells []string) int {
	for len(cells) > 0 && clean(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}

// usualWidth returns the commonest number of cells, and how many records have it.
func usualWidth(records []record) (width, rows int) {
	counts := map[int]int{}
	for _, r := range records {
		counts[len(r.cells)]++
		if n := counts[len(r.cells)]; n >= rows {
			width, rows = len(r.cells), n
		}
	}
	return width, rows
}

// A survey knows what the rows of data look like, from the later half of the head.
type survey struct {
	head    []record
	width   int    // up to the last column with values
	used    int    // columns with values
	numeric []bool // by column
}

func newSurvey(head []record) survey {
	s := survey{head: head}
	usual, _ := usualWidth(head)
	numbers, words := make([]int, usual), make([]int, usual)
	later := head[len(head)/2:]
	for _, r := range later[:min(len(later), 40)] {
		for j, cell := range r.cells[:min(len(r.cells), usual)] {
			if isNumber(cell) {
				numbers[j]++
			} else if isWord(cell) {
				words[j]++
			}
		}
	}
	for j := range usual {
		if s.numeric = append(s.numeric, numbers[j] > words[j]); numbers[j]+words[j] > 0 {
			s.width, s.used = j+1, s.used+1
		}
	}
	return s
}

func isWord(cell string) bool {
	cell = clean(cell)
	return !isMissing(cell) && !isGap(cell) && !isNumber(cell)
}

// distinct counts the different values in a row.
func distinct(cells []string) int {
	seen := map[string]bool{"": true}
	for _, cell := range cells {
		seen[clean(cell)] = true
	}
	return len(seen) - 1
}

// full reports whether a row spans the table, as a title does not.
func (s survey) full(r record) bool {
	filled := 0
	for _, cell := range r.cells {
		if clean(cell) != "" {
			filled++
		}
	}
	return len(r.cells) >= s.width && 2*filled > s.used
}

// inNumeric counts what a row has in the columns of numbers.
func (s survey) inNumeric(r record) (numbers int, words []string) {
	for j, cell := range r.cells[:min(len(r.cells), len(s.numeric))] {
		if s.numeric[j] && isNumber(cell) {
			numbers++
		} else if s.numeric[j] && isWord(cell) {
			words = append(words, cell)
		}
	}
	return numbers, words
}

// heads reports whether row i reads as names or units, not as data. Only the
// first such row can be told by anything but words above numbers.
func (s survey) heads(i int, first bool) bool {
	r := s.head[i]
	numbers, words := s.inNumeric(r)
	switch {
	case !first: // one word alone may be a mistyped number
		return numbers == 0 && (len(words) > 1 || len(words) == 1 && isUnit(words[0]))
	case len(words) > numbers:
		return true
	case !slices.Contains(s.numeric, true):
		return !s.recurs(i)
	}
	return counts(r.cells) && !slices.ContainsFunc(s.head[i+1:], func(r record) bool { return counts(r.cells) })
}

// isUnit knows a unit by its brackets or signs, or as one of the commonest.
func isUnit(cell string) bool {
	cell = clean(cell)
	return strings.HasPrefix(cell, "(") || strings.HasPrefix(cell, "[") ||
		len(cell) <= 8 && strings.ContainsAny(cell, "%/°µ$€£") && !strings.ContainsAny(cell, "0123456789") ||
		isAny(cell, "mm", "cm", "m", "km", "mg", "g", "kg", "ms", "s", "min", "h", "days", "years", "ml", "hz", "kw", "kwh", "usd", "eur")
}

// recurs reports whether one of row i's words comes again further down its column.
func (s survey) recurs(i int) bool {
	for _, later := range s.head[i+1:] {
		for j, cell := range s.head[i].cells[:min(len(s.head[i].cells), len(later.cells))] {
			if cell == later.cells[j] && isWord(cell) {
				return true
			}
		}
	}
	return false
}

// counts reports whether a row's numbers run 0, 1, 2, as pandas names columns, or are successive years.
func counts(cells []string) bool {
	var run []float64
	for _, cell := range cells {
		if v, ok := (style{mark: '.'}).parse(clean(cell)); ok {
			if len(run) > 0 && v != run[len(run)-1]+1 {
				return false
			}
			run = append(run, v)
		}
	}
	return len(run) >= 3 && (run[0] == 0 || run[0] >= 1800 && run[0] <= 2100)
}

func findLayout(head []record, f Format, separator rune) (layout, error) {
	head = slices.DeleteFunc(slices.Clone(head), func(r record) bool { return strings.HasPrefix(r.cells[0], "sep=") })
	if len(head) == 0 {
		return layout{}, errNoRows
	}
	for i := 0; i < len(head) && strings.HasPrefix(head[i].cells[0], "#") && f.Header != "no"; i++ {
		head[i].cells = uncomment(head[i].cells, separator)
	}
	s := newSurvey(head)
	header, data := -1, 0
	switch f.Header {
	case "yes":
		header, data = 0, 1
	case "":
		header, data = s.findHeader()
	}
	if data == len(head) {
		return layout{}, fmt.Errorf("%w below its header", errNoRows)
	}
	l := layout{firstLine: head[data].line, width: max(s.width, 1), separator: separator}
	if header < 0 && data > 0 && distinct(head[data-1].cells) > 1 && countNumbers(head[data-1:data]) == 0 {
		header = data - 1 // too short, so fit explains or refuses it
	}
	if header >= 0 {
		l.names = head[header].cells
		if err := l.fit(head[header], head[data:]); err != nil {
			return l, err
		}
	}
	for _, r := range head[data:] { // a column may have its first value anywhere
		if usual := len(s.numeric); len(r.cells) == usual {
			l.width = max(l.width, filledWidth(r.cells))
		}
	}
	l.explain(head[:data], header, f)
	return l, nil
}

// uncomment takes the # off a line, where NumPy puts its header.
func uncomment(cells []string, separator rune) []string {
	if separator == ' ' && cells[0] == "#" && len(cells) > 1 {
		return cells[1:]
	}
	return append([]string{strings.TrimPrefix(cells[0], "# ")}, cells[1:]...)
}

// findHeader returns the header's index in the head, or -1, and that of the first row of data.
func (s survey) findHeader() (header, data int) {
	header = -1
	for i, r := range s.head {
		switch {
		case !s.full(r):
			if numbers, _ := s.inNumeric(r); header >= 0 && i == data && numbers == 0 && len(r.cells) == len(s.numeric) && s.heads(i, false) {
				data++ // a few units
			}
		case !s.heads(i, header < 0):
			if header >= 0 {
				return header, data
			}
			// With no header, data starts at the first row that has the table's shape and a number.
			return -1, slices.IndexFunc(s.head, func(other record) bool {
				numbers, _ := s.inNumeric(other)
				return other.line == r.line || numbers > 0 && len(other.cells) == len(r.cells)
			})
		default: // group names above the header and units below it repeat, or have gaps
			if data = i + 1; header < 0 || s.better(r, s.head[header]) {
				header = i
			}
		}
	}
	return header, data
}

// better reports whether a makes a better header than b, which is above it.
func (s survey) better(a, b record) bool {
	usual := len(s.numeric)
	if fitsA, fitsB := len(a.cells) == usual, len(b.cells) == usual; fitsA != fitsB {
		return fitsA
	}
	if inA, inB := distinct(a.cells), distinct(b.cells); inA != inB {
		return inA > inB
	}
	return !slices.ContainsFunc(a.cells, isUnit) // or else b is a title
}

// fit makes sure that the header names the columns that the rows have.
func (l *layout) fit(header record, body []record) error {
	usual, _ := usualWidth(body)
	switch named := filledWidth(l.names); {
	case len(l.names) == l.width-1 && l.separator != 0 && firstCellsLabel(body): // R's write.table
		l.names = append([]string{""}, l.names...)
	case l.separator == 0 || len(l.names) >= l.width && named <= usual:
		l.width = max(l.width, named)
	default:
		return fmt.Errorf("line %d has %s, and the rows below it have %d cells separated by %s: quote the cells that hold a separator, or, if the line is a title, use %s",
			header.line, Count(named, "name"), usual, separatorName(l.separator), FormatOption("Skip", header.line))
	}
	return nil
}

// firstCellsLabel reports whether rows start with distinct words, or with rising whole numbers from 1 on.
func firstCellsLabel(body []record) bool {
	var first []string
	for _, r := range body {
		first = append(first, r.cells[0])
	}
	return distinct(first) == len(body) && (first[0] == "1" || !slices.ContainsFunc(first, isNumber))
}

func (l *layout) explain(above []record, header int, f Format) {
	if header < 0 && f.Header == "" {
		l.notes = append(l.notes, fmt.Sprintf("There is no header: line %d is data. If it names the columns, use %s.", l.firstLine, FormatOption("Header", "yes")))
	} else if header >= 0 && f.Header == "" && countNumbers(above[header:header+1]) > 0 {
		l.notes = append(l.notes, fmt.Sprintf("Line %d is read as the columns' names. If it is data, use %s.", above[header].line, FormatOption("Header", "no")))
	}
	var skipped []record
	for i, r := range above {
		if i != header {
			skipped = append(skipped, r)
		}
	}
	l.notes = append(l.notes, skippedNote(skipped, len(skipped), "above the data")...)
}

func skippedNote(first []record, n int, where string) []string {
	if n == 0 {
		return nil
	}
	text := strings.Join(strings.Fields(strings.Join(first[0].cells, " ")), " ")
	return []string{fmt.Sprintf("Skipped %s %s, starting with line %d: %.40q.", Count(n, "line"), where, first[0].line, text)}
}

func (l layout) body(head []record) []record {
	return head[slices.IndexFunc(head, func(r record) bool { return r.line == l.firstLine }):]
}
