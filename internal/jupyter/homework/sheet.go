package homework

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/optlab-go/optlab/internal/atomicfile"
)

var columns = []string{"student", "assignment", "score", "max_score", "manual_score", "manual_max", "note"}

const (
	colStudent = iota
	colAssignment
	colScore
	colMax
	colManual
	colManualMax
	colNote
)

// A sheet is grades.csv: our columns, and then any that a person has added.
type sheet struct {
	header []string
	rows   [][]string
}

// readSheet reads the file as optlab wrote it or as a spreadsheet saved it.
func readSheet(path string) (*sheet, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return &sheet{header: columns}, nil
	}
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	for _, separator := range ",;\t" {
		r := csv.NewReader(bytes.NewReader(data))
		r.Comma, r.FieldsPerRecord = separator, -1
		records, err := r.ReadAll()
		if at := slices.IndexFunc(records, isHeader); err == nil && at >= 0 {
			return arrange(records[at], records[at+1:]), nil
		}
	}
	return nil, fmt.Errorf("%s is not a CSV file with the columns student, assignment and manual_score. It may hold marks, "+
		"so it is left alone: repair it, move it, or choose another --out", path)
}

func columnOf(heading string) int {
	return slices.Index(columns, strings.ReplaceAll(strings.ToLower(strings.TrimSpace(heading)), " ", "_"))
}

func isHeader(record []string) bool {
	has := func(column int) bool {
		return slices.ContainsFunc(record, func(heading string) bool { return columnOf(heading) == column })
	}
	return has(colStudent) && has(colAssignment) && has(colManual)
}

var decimalComma = regexp.MustCompile(`^(-?\d+),(\d+)$`)

// arrange puts the columns in our order, and drops empty rows.
func arrange(header []string, records [][]string) *sheet {
	for _, record := range records {
		header = append(header, make([]string, max(0, len(record)-len(header)))...)
	}
	s := &sheet{header: slices.Clone(columns)}
	var places []int
	for _, heading := range header {
		place := columnOf(heading)
		if place < 0 || slices.Contains(places, place) {
			place, s.header = len(s.header), append(s.header, heading)
		}
		places = append(places, place)
	}
	for _, record := range records {
		if strings.TrimSpace(strings.Join(record, "")) == "" {
			continue
		}
		row := make([]string, len(s.header))
		for i, value := range record {
			switch places[i] {
			case colStudent, colAssignment, colNote:
				if !strings.HasPrefix(value, "'") {
					value = asText(value) // the spreadsheet may have dropped the apostrophe
				}
			case colScore, colMax, colManual, colManualMax:
				value = decimalComma.ReplaceAllString(value, "$1.$2")
			}
			row[places[i]] = value
		}
		s.rows = append(s.rows, row)
	}
	return s
}

// asText keeps a spreadsheet from reading a value as a formula.
func asText(value string) string {
	if trimmed := strings.TrimSpace(value); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@'") {
		return "'" + value
	}
	return value
}

var (
	// mangled matches what spreadsheets make of names: a number without its
	// leading zeros, and letters lost to another encoding.
	mangled = regexp.MustCompile(`^\d+$|[?\x{FFFD}]|[ÂÃÄÅ][^\x00-\x7f]`)
	fragile = regexp.MustCompile(`^0+|(\?|[^\x00-\x7f])+`)
)

// row returns the student's row for an assignment, which it adds if need be. A
// mangled name counts as theirs only if it could be no one else's in the class.
func (s *sheet) row(student, assignment string, class []string) []string {
	is := func(written, name string) bool { return norm.NFC.String(written) == norm.NFC.String(asText(name)) }
	resembles := func(written, name string) bool {
		return fragile.ReplaceAllString(written, "") == fragile.ReplaceAllString(asText(norm.NFC.String(name)), "")
	}
	var likely [][]string
	for _, row := range s.rows {
		switch written := row[colStudent]; {
		case !is(row[colAssignment], assignment) && (!mangled.MatchString(row[colAssignment]) || !resembles(row[colAssignment], assignment)):
		case is(written, student):
			return row
		case mangled.MatchString(written) && resembles(written, student) &&
			!slices.ContainsFunc(class, func(other string) bool { return other != student && resembles(written, other) }):
			likely = append(likely, row)
		}
	}
	if len(likely) == 1 {
		return likely[0]
	}
	s.rows = append(s.rows, make([]string, len(s.header)))
	return s.rows[len(s.rows)-1]
}

func (s *sheet) write(path string) error {
	slices.SortStableFunc(s.rows, func(a, b []string) int {
		return cmp.Or(cmp.Compare(a[colStudent], b[colStudent]), cmp.Compare(a[colAssignment], b[colAssignment]))
	})
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(append([][]string{s.header}, s.rows...)); err != nil {
		return err
	}
	return atomicfile.Write(path, out.Bytes())
}
