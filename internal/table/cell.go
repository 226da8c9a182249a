package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A style is how a file writes its numbers.
type style struct {
	mark byte // the decimal mark
	sure bool // so the other mark can only group thousands
}

// chooseStyle lets the numbers that only one decimal mark can read vote for it.
func chooseStyle(rows []record, given string, separator rune) (style, error) {
	if given != "" {
		return style{given[0], true}, nil
	}
	votes := map[byte]int{}
	var doubt error
	for _, r := range rows {
		for _, cell := range r.cells {
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			mark := markOf(clean(cell))
			// Files with semicolons often come from places where 3.750 is thousands.
			if votes[mark]++; mark == 0 && doubt == nil && isNumber(cell) && (separator == ';' || strings.Contains(cell, ",")) {
				doubt = fmt.Errorf("line %d: %w", r.line, unclearMark(clean(cell)))
			}
		}
	}
	switch {
	case votes[','] > votes['.']:
		return style{',', true}, nil
	case votes['.'] > 0:
		return style{'.', true}, nil
	}
	return style{mark: '.'}, doubt
}

func unclearMark(cell string) error {
	return fmt.Errorf("%q may have a decimal mark or a thousands separator: name the decimal mark, with %s or with a point", cell, FormatOption("Decimal", ","))
}

// markOf returns the only decimal mark with which text is a number, or 0.
func markOf(text string) byte {
	_, point := style{'.', true}.parse(text)
	switch _, comma := (style{',', true}).parse(text); {
	case point && !comma:
		return '.'
	case comma && !point:
		return ','
	}
	return 0
}

// isNumber reports whether a cell is a number in any style.
func isNumber(cell string) bool {
	cell = clean(cell)
	if _, ok := (style{'.', true}).parse(cell); ok {
		return true
	}
	_, ok := style{',', true}.parse(cell)
	return ok
}

// short reads the commonest numbers, a sign and up to 15 digits, with either
// mark. Both parts of the quotient are exact, so it is correctly rounded.
func (s style) short(text string) (v float64, ok bool) {
	if len(text) == 0 || len(text) > 15 {
		return 0, false
	}
	negative := text[0] == '-'
	if negative {
		text = text[1:]
	}
	whole, mark := 0, -1
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			whole = 10*whole + int(digit)
		} else if text[i] == s.mark && mark < 0 && len(text) > 1 {
			mark = i
		} else {
			return 0, false
		}
	}
	if v = float64(whole); mark >= 0 {
		v /= math.Pow10(len(text) - 1 - mark)
	}
	if negative {
		v = -v
	}
	return v, len(text) > 0
}

// plain reads a finite decimal number that has no thousands separators.
func (s style) plain(text string) (float64, bool) {
	if v, ok := s.short(text); ok {
		return v, true
	}
	for i := range len(text) {
		if c := text[i]; c-'0' > 9 && c != s.mark && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	if s.mark == ',' {
		text = strings.Replace(text, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil
}

func (s style) parse(text string) (float64, bool) {
	if v, ok := s.plain(text); ok {
		return v, true
	}
	return s.grouped(text)
}

// grouped reads a number such as 1,234.5 or 1 234,5.
func (s style) grouped(text string) (float64, bool) {
	separators := " '’"
	if s.sure {
		separators += strings.Trim(".,", string(s.mark))
	}
	whole, _, _ := strings.Cut(strings.TrimLeft(text, "+-"), string(s.mark))
	first := strings.IndexAny(whole, separators)
	if first < 1 || first > 3 || whole[0] < '1' || whole[0] > '9' {
		return 0, false
	}
	separator, _ := utf8.DecodeRuneInString(whole[first:])
	groups := strings.Split(whole, string(separator))
	if slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 }) {
		return 0, false
	}
	return s.plain(strings.Replace(text, string(separator), "", len(groups)-1))
}

// clean trims a cell, and gives look-alike characters one spelling.
func clean(cell string) string {
	if strings.ContainsFunc(cell, func(r rune) bool { return r < ' ' || r > '~' }) {
		cell = norm.NFC.String(strings.Map(func(r rune) rune {
			switch {
			case r >= '！' && r <= '～': // full width
				return r - '！' + '!'
			case r == '−':
				return '-'
			case unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B':
				return ' '
			}
			return r
		}, cell))
	}
	return strings.TrimSpace(cell)
}

func isAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return strings.EqualFold(text, w) })
}

// isMissing reports whether text means "no value" in any column.
func isMissing(text string) bool {
	return text == "" || text == "NA" || text == "?" || len(text) <= 4 && isAny(text, "n/a", "nan", "null", "#n/a", "<na>")
}

// isGap reports whether text means "no value" among numbers. Among words it may be a category.
func isGap(text string) bool {
	return isAny(text, "na", "n.a.", "none", "missing", "-", "--", ".", "–", "—", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
}

// A cellReader turns text into the cells of a grid.
type cellReader struct {
	style
	missing      []string
	firstGrouped string
}

func newCellReader(s style, missing []string) *cellReader {
	return &cellReader{style: s, missing: missing}
}

func (r *cellReader) read(c *column, text string, line int) float64 {
	if r.missing == nil {
		if v, ok := r.plain(text); ok && text[0] != '+' {
			return v
		}
	}
	if i, ok := c.index[text]; ok {
		return wordCell(i)
	}
	if text = clean(text); isMissing(text) || r.saysMissing(text) {
		return math.NaN()
	}
	if v, ok := r.plain(text); ok {
		c.signed = c.signed || text[0] == '+'
		return v
	}
	if v, ok := r.grouped(text); ok {
		if r.firstGrouped == "" {
			r.firstGrouped = fmt.Sprintf("Thousands are grouped: %q on line %d is %s.", text, line, strconv.FormatFloat(v, 'f', -1, 64))
		}
		return v
	}
	return c.intern(text, line)
}

// saysMissing reports whether the user gave this word, or this number in any spelling.
func (r *cellReader) saysMissing(text string) bool {
	return slices.ContainsFunc(r.missing, func(word string) bool {
		if code, ok := (style{mark: '.'}).short(word); ok {
			v, ok := r.plain(text)
			return ok && v == code
		}
		return strings.EqualFold(text, word)
	})
}

func (r *cellReader) notes() (notes []string) {
	if r.mark == ',' {
		notes = append(notes, "Numbers have a decimal comma.")
	}
	if r.firstGrouped != "" {
		notes = append(notes, r.firstGrouped)
	}
	return notes
}

// nameKey is equal for column names that differ in letter case, spaces or underscores.
func nameKey(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-.:", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, clean(name))
}

// LabelKey is equal for spellings of one category. Short codes such as Aa and AA keep their case.
func LabelKey(label string) string {
	if v, ok := (style{mark: '.'}).plain(label); ok {
		return numberLabel(v)
	}
	if utf8.RuneCountInString(label) < 3 {
		return label
	}
	return strings.ToLower(strings.Join(strings.Fields(strings.TrimSuffix(label, ".")), " "))
}

func numberLabel(v float64) string { return strconv.FormatFloat(v+0, 'f', -1, 64) }
