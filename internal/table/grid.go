package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/kernel"
)

// A grid is a file's cells, row after row. A cell is a number, NaN if it is
// missing, or a word: a NaN whose low bits index its column's words.
type grid struct {
	cells     []float64
	rows      int
	columns   []*column
	named     bool
	sparse    bool   // LIBSVM: the label is first, and columns that are absent are 0
	place     string // what messages call a row's position
	firstLine int    // of a sheet's data
	lastLine  int
	targets   *grid // from a file of their own, or nil
	notes     []string
}

const wordTag = 0x7FF80001

func wordCell(index int) float64 { return math.Float64frombits(wordTag<<32 | uint64(index)) }

func wordIndex(cell float64) (index int, ok bool) {
	bits := math.Float64bits(cell)
	return int(uint32(bits)), bits>>32 == wordTag
}

// newGrid makes room for so many rows.
func newGrid(rows, columns int) (*grid, error) {
	if err := checkSize(rows, columns); err != nil {
		return nil, err
	}
	g := &grid{cells: kernel.NewTable(rows * columns)[:0], place: "line"}
	for j := range columns {
		g.columns = append(g.columns, &column{grid: g, position: j, name: fmt.Sprint("column ", j+1)})
	}
	return g, nil
}

func (g *grid) note(format string, args ...any) {
	g.notes = append(g.notes, fmt.Sprintf(format, args...))
}

func (g *grid) name(header []string) {
	g.named = true
	for j, name := range header[:min(len(header), len(g.columns))] {
		c := g.columns[j]
		if c.heading = strings.Join(strings.Fields(clean(name)), " "); c.heading != "" {
			c.name = c.heading
		}
	}
}

func (g *grid) row(i int) []float64 { return g.cells[i*len(g.columns):][:len(g.columns)] }

// addRow returns a new row of zeros.
func (g *grid) addRow() []float64 {
	g.cells = slices.Grow(g.cells, len(g.columns))[:len(g.cells)+len(g.columns)]
	g.rows++
	return g.row(g.rows - 1)
}

func (g *grid) add(r record, reader *cellReader) {
	row := g.addRow()
	for j, c := range g.columns {
		if j >= len(r.cells) {
			row[j] = math.NaN()
		} else if v, ok := reader.short(r.cells[j]); ok && reader.missing == nil {
			row[j] = v
		} else {
			row[j] = reader.read(c, r.cells[j], r.line)
		}
	}
	g.lastLine = r.line
}

// fill reads the records of a sheet, of which there are at most so many, into a grid.
func (l layout) fill(most int, reader *cellReader, each walk) (*grid, error) {
	g, err := newGrid(most, l.width)
	if err != nil {
		return nil, err
	}
	if g.notes, g.firstLine = slices.Clone(l.notes), l.firstLine; l.names != nil {
		g.name(l.names)
	}
	var remarks []record // the first of the comments and footnotes
	var footnote error   // which is an error if data follows it
	skipped := 0
	err = each(func(r record) error {
		if r.line < l.firstLine {
			return nil
		}
		ragged := l.checkWidth(r)
		comment := strings.HasPrefix(r.cells[0], "#") && (ragged != nil || l.separator == ' ')
		if comment || l.isFootnote(g, r, ragged != nil) {
			if skipped++; remarks == nil {
				remarks = []record{{r.line, slices.Clone(r.cells)}}
			}
			if !comment && footnote == nil {
				footnote = fmt.Errorf("line %d has only the text %.40q, amid rows of %d cells: delete the line, or complete it", r.line, r.cells[0], l.width)
			}
			return nil
		}
		if footnote != nil {
			return footnote
		}
		if ragged == nil {
			g.add(r, reader)
		}
		return ragged
	})
	if err != nil {
		return nil, err
	}
	if g.rows == 0 {
		return nil, errNoRows
	}
	g.notes = append(append(g.notes, skippedNote(remarks, skipped, "of remarks")...), reader.notes()...)
	g.dropTotals()
	return g, nil
}

func (l layout) checkWidth(r record) error {
	if filledWidth(r.cells) <= l.width && (len(r.cells) >= l.width || l.separator == 0) {
		return nil
	}
	if l.separator == 0 {
		return fmt.Errorf("row %d has a value in column %d, beside a table of %d columns: delete it, or give its column a name", r.line, filledWidth(r.cells), l.width)
	}
	return fmt.Errorf("line %d has %s separated by %s, want %d: mend the line, quote the cells that hold a separator, or name another, as in %s",
		r.line, Count(len(r.cells), "cell"), separatorName(l.separator), l.width, FormatOption("Separator", "tab"))
}

// isFootnote reports whether a row is one text that is no value of the first column.
func (l layout) isFootnote(g *grid, r record, ragged bool) bool {
	if l.width < 2 || filledWidth(r.cells) > 1 || !isWord(r.cells[0]) {
		return false
	}
	first := g.columns[0]
	_, known := first.index[clean(r.cells[0])]
	return !known && (ragged && l.separator != 0 || g.rows > 0 && len(first.words) == 0 && l.width > 2)
}

// dropTotals drops a last row that sums up the others.
func (g *grid) dropTotals() {
	if g.rows < 3 {
		return
	}
	last, labelled := g.row(g.rows-1), false
	for j, cell := range last {
		if i, ok := wordIndex(cell); ok && i < len(g.columns[j].words) && g.columns[j].words[i].line == g.lastLine {
			labelled = slices.Contains([]string{"total", "totals", "grandtotal", "sum", "mean", "average"}, nameKey(g.columns[j].words[i].text))
		}
		if _, isWord := wordIndex(cell); isWord || !math.IsNaN(cell) {
			break
		}
	}
	if labelled || g.lastRowSums() {
		g.rows--
		g.note("Dropped line %d, which holds totals.", g.lastLine)
	}
}

// lastRowSums reports whether every number in the last row is the sum of those above it, too often for chance.
func (g *grid) lastRowSums() bool {
	terms := 0
	for j, total := range g.row(g.rows - 1) {
		if math.IsNaN(total) || total == 0 {
			continue
		}
		sum, n := 0.0, 0
		for i := range g.rows - 1 {
			if v := g.row(i)[j]; !math.IsNaN(v) && v != 0 {
				sum, n = sum+v, n+1
			}
		}
		if n < 3 || !(math.Abs(sum-total) <= 1e-6*math.Abs(total)) {
			return false
		}
		terms += n
	}
	return terms >= 12
}

// hasDecimalCommas reports whether a column is all numbers once commas are decimal marks, and only then.
func (g *grid) hasDecimalCommas() bool {
	return slices.ContainsFunc(g.columns, func(c *column) bool {
		return slices.ContainsFunc(c.words, func(w word) bool { return markOf(w.text) == ',' }) &&
			!slices.ContainsFunc(c.words, func(w word) bool { return isWord(w.text) })
	})
}
