package table

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A record is one row of cells, and the line on which it starts.
type record struct {
	line  int
	cells []string
}

// A dialect says how lines are split into cells.
type dialect struct {
	separator rune // a space stands for any run of spaces and tabs
	skip      int
	bare      bool // quotes may stand inside a cell, as in 5'11"
}

func readText(open opener, f Format) (*grid, error) {
	c, err := takeCensus(open, f)
	if err != nil {
		return nil, err
	}
	if f.Separator == "" && isLIBSVM(c.head) {
		return readLIBSVM(open, f)
	}
	d, head, err := chooseDialect(c.head, f)
	if err != nil {
		return nil, err
	}
	l, err := findLayout(head, f, d.separator)
	if err != nil {
		return nil, err
	}
	numbers, err := chooseStyle(l.body(head), f.Decimal, d.separator)
	if err != nil {
		return nil, err
	}
	for {
		g, err := l.fill(c.filled, newCellReader(numbers, f.Missing), d.records(open).ahead)
		switch {
		case errors.Is(err, csv.ErrBareQuote) && !d.bare:
			d.bare = true
		case err != nil:
			return nil, err
		case !numbers.sure && g.hasDecimalCommas(): // the head had only whole numbers
			numbers = style{mark: ',', sure: true}
		default:
			if d.separator != ',' && f.Separator == "" {
				g.notes = slices.Insert(g.notes, 0, fmt.Sprintf("Columns are separated by %s.", separatorName(d.separator)))
			}
			return g, nil
		}
	}
}

func separatorName(separator rune) string {
	return cmp.Or(map[rune]string{',': "commas", ';': "semicolons", '\t': "tabs", ' ': "spaces"}[separator], fmt.Sprintf("%q", separator))
}

// chooseDialect takes the separator that gives the most rows of one width, and
// then the most numbers. It returns the head's records too.
func chooseDialect(text []byte, f Format) (best dialect, head []record, err error) {
	candidates := "\t;,| "
	if f.Separator != "" {
		candidates = cmp.Or(map[string]string{"tab": "\t", `\t`: "\t", "space": " "}[f.Separator], f.Separator)
		if utf8.RuneCountInString(candidates) != 1 || strings.ContainsAny(candidates, "\"\r\n\x00\uFFFD") {
			return best, nil, fmt.Errorf(`the separator is %q, want one character, "tab" or "space"`, f.Separator)
		}
	}
	var top []int
	for _, separator := range candidates {
		if f.Separator == "" && separator != ',' && !bytes.ContainsRune(text, separator) {
			continue
		}
		var records []record
		d := dialect{separator: separator, skip: f.Skip}
		// The head may end inside quotes. The whole text's errors are reported when it is read.
		keep := func(r record) error {
			records = append(records, record{r.line, slices.Clone(r.cells)})
			return checkSize(1, len(r.cells))
		}
		open := func() (io.Reader, error) { return bytes.NewReader(text), nil }
		if err := d.read(open, true, keep); err != nil && len(records) > 0 && len(records[len(records)-1].cells) > MaxColumns {
			return best, nil, err
		}
		width, rows := usualWidth(records)
		score := []int{rows, 0}
		if width < 2 {
			if score[0] = 0; separator == ',' {
				score[1] = 1 // one column
			}
		} else if len(candidates) > 1 {
			score[1] = countNumbers(records[len(records)-min(len(records), 10):])
		}
		// Titles and free text have spaces too, so spaces must not lose numbers.
		if slices.Compare(score, top) > 0 && (separator != ' ' || top == nil || top[0] == 0 || score[1] >= max(top[1], 1)) {
			best, head, top = d, records, score
		}
	}
	return best, head, nil
}

func countNumbers(records []record) (n int) {
	for _, r := range records {
		for _, cell := range r.cells {
			if isNumber(cell) {
				n++
			}
		}
	}
	return n
}

// records walks the records that are not blank.
func (d dialect) records(open opener) walk {
	return func(yield func(record) error) error {
		return d.read(open, d.bare, func(r record) error {
			if d.bare && slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, "\n") }) {
				return unclosedQuote(r.line)
			}
			return yield(r)
		})
	}
}

func unclosedQuote(line int) error {
	return fmt.Errorf(`line %d: a quote opens a cell and does not close it: close it, and write "" for a quote inside a cell`, line)
}

func (d dialect) read(open opener, lazyQuotes bool, yield func(record) error) error {
	l, err := openLines(open)
	if err != nil {
		return err
	}
	r := csv.NewReader(&tidyLines{lines: l, dialect: d})
	r.Comma, r.LazyQuotes, r.TrimLeadingSpace = d.separator, lazyQuotes, d.separator == ' '
	r.FieldsPerRecord, r.ReuseRecord = -1, true
	for {
		cells, err := r.Read()
		if bad, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) {
			return unclosedQuote(bad.StartLine)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if line, _ := r.FieldPos(0); filledWidth(cells) > 0 {
			if err := yield(record{line, cells}); err != nil {
				return err
			}
		}
	}
}

// tidyLines hands lines to encoding/csv in the form that it expects.
type tidyLines struct {
	*lines
	dialect
	pending bytes.Buffer
	padding *regexp.Regexp
}

func (t *tidyLines) Read(p []byte) (int, error) {
	for t.pending.Len() < len(p) && t.next() {
		if t.number > t.skip {
			t.pending.Write(t.tidy(t.Bytes()))
		}
		t.pending.WriteByte('\n')
	}
	if t.pending.Len() == 0 {
		return 0, cmp.Or(t.err(), io.EOF)
	}
	return t.pending.Read(p)
}

// tidy takes away the spaces between a quoted cell and its separators.
func (t *tidyLines) tidy(line []byte) []byte {
	if t.separator == ' ' {
		return bytes.TrimSpace(bytes.ReplaceAll(line, []byte("\t"), []byte(" ")))
	}
	if bytes.IndexByte(line, '"') < 0 || !bytes.Contains(line, []byte(` "`)) && !bytes.Contains(line, []byte(`" `)) {
		return line
	}
	if t.padding == nil {
		separator := regexp.QuoteMeta(string(t.separator))
		t.padding = regexp.MustCompile(` *("(?:[^"]|"")*") *(` + separator + `|$)|([^` + separator + `]*(?:` + separator + `|$))`)
	}
	return t.padding.ReplaceAll(line, []byte("$1$2$3"))
}
