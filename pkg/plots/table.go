package plots

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"html"
	"io"
	"reflect"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/internal/chart/web"
)

// A Sheet is a table. Like a chart it is immutable: keep what Row returns.
type Sheet struct {
	title   string
	headers []string
	rows    [][]cell
	notes   []string
	err     error
}

type cell struct {
	shown, exact string // for readers, and for CSV
	number       bool
}

// Table starts a table with the given column headings.
func Table(headers ...string) Sheet {
	s := Sheet{headers: slices.Clone(headers)}
	if len(headers) == 0 {
		s.err = errorf("Table: there are no columns: give a heading for each")
	}
	return s
}

// Row adds a row. Numbers are shown to four digits and aligned right; anything else is printed as text.
func (s Sheet) Row(values ...any) Sheet {
	if len(values) != len(s.headers) {
		s.err = cmp.Or(s.err, errorf("Row: row %d has %d values, want %d like the headings", len(s.rows)+1, len(values), len(s.headers)))
	}
	row := make([]cell, len(values))
	for i, v := range values {
		text := fmt.Sprint(v)
		row[i] = cell{text, chart.Cell(text), false}
		_, named := v.(fmt.Stringer)
		switch number := reflect.ValueOf(v); {
		case named:
		case number.CanFloat():
			row[i] = cell{chart.Number(number.Float(), 4), text, true}
		case number.CanInt():
			row[i] = cell{chart.Number(float64(number.Int()), 17), text, true}
		}
	}
	s.rows = append(slices.Clip(s.rows), row)
	return s
}

// Title sets the heading above the table.
func (s Sheet) Title(title string) Sheet {
	s.title = title
	return s
}

// Note adds a line of small print below the table.
func (s Sheet) Note(text string) Sheet {
	s.notes = append(slices.Clip(s.notes), text)
	return s
}

// escape makes text safe in HTML. MathJax does not look for the end of a formula across elements.
func escape(text string) string {
	return strings.NewReplacer("$", "<span>$</span>", `\`, `<span>\</span>`).Replace(html.EscapeString(text))
}

const (
	headingStyle = "font-weight:600;font-size:15px;margin:14px 0 4px"
	noteStyle    = "font-size:12px;opacity:.72;margin-top:4px"
)

func (s Sheet) render() (page, text string, err error) {
	if s.err != nil {
		return "", "", s.err
	}
	var h, t strings.Builder
	h.WriteString(`<div class="optlab-table ` + web.NoMath + `" style="margin:6px 0 12px">`)
	if s.title != "" {
		h.WriteString(`<div style="` + headingStyle + `">` + escape(s.title) + "</div>")
		t.WriteString(s.title + "\n")
	}
	h.WriteString(`<div style="overflow-x:auto"><table style="border-collapse:collapse;table-layout:auto;margin:0;font-size:13px;font-variant-numeric:tabular-nums">`)
	columns := tabwriter.NewWriter(&t, 0, 0, 2, ' ', 0)
	align := make([]string, len(s.headers))
	for i := range align {
		if align[i] = "left"; slices.ContainsFunc(s.rows, func(row []cell) bool { return row[i].number }) {
			align[i] = "right"
		}
	}
	line := func(tag, rule string, texts []string) {
		h.WriteString(`<tr style="background:none;border-bottom:1px solid rgba(128,128,128,` + rule + `)">`)
		for i, text := range texts {
			style := align[i] + ";white-space:nowrap" // on a narrow screen the table scrolls
			if utf8.RuneCountInString(text) > 28 {
				style = align[i] + ";min-width:17em"
			}
			fmt.Fprintf(&h, `<%s style="padding:4px 10px;text-align:%s">%s</%[1]s>`, tag, style, escape(text))
			texts[i] = strings.Join(strings.Fields(text), " ")
		}
		h.WriteString("</tr>")
		fmt.Fprintln(columns, strings.Join(texts, "\t"))
	}
	h.WriteString("<thead>")
	line("th", ".7", slices.Clone(s.headers))
	h.WriteString("</thead><tbody>")
	for _, row := range s.rows {
		line("td", ".2", texts(row, func(c cell) string { return c.shown }))
	}
	h.WriteString("</tbody></table></div>")
	err = columns.Flush()
	for _, note := range s.notes {
		h.WriteString(`<div style="` + noteStyle + `">` + escape(note) + "</div>")
		t.WriteString(note + "\n")
	}
	return h.String() + "</div>", t.String(), err
}

func texts[T any](items []T, text func(T) string) []string {
	out := make([]string, len(items))
	for i, item := range items {
		out[i] = text(item)
	}
	return out
}

// String returns the table as aligned plain text, or its error.
func (s Sheet) String() string { return plain(s) }

// Show displays the table below the cell, or prints it outside a notebook. It panics on an error.
func (s Sheet) Show() { show(s) }

// WriteHTML writes a web page with the table.
func (s Sheet) WriteHTML(w io.Writer) error { return writePage(w, cmp.Or(s.title, "Table"), s) }

// WriteCSV writes the table with its numbers in full. Text that a spreadsheet
// would run as a formula gets an apostrophe in front.
func (s Sheet) WriteCSV(w io.Writer) error {
	if s.err != nil {
		return s.err
	}
	records := [][]string{texts(s.headers, chart.Cell)}
	for _, row := range s.rows {
		records = append(records, texts(row, func(c cell) string { return c.exact }))
	}
	return csv.NewWriter(w).WriteAll(records)
}

// Save writes the table to a file ending in .html or .csv, whole or not at all.
func (s Sheet) Save(path string) error {
	return save(path, formats{".html": s.WriteHTML, ".csv": s.WriteCSV})
}
