package optlab

import (
	"fmt"
	"html"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/optlab-go/optlab/internal/display"
	"github.com/optlab-go/optlab/internal/table"
)

// A Description says how a file was read. Its counts and means are over the
// whole file, before anything is dropped or filled.
type Description struct {
	Name string `json:"-"`
	// Summary has the fields Rows, RowsWithMissing, Task, Target, Features and Notes.
	table.Summary
}

// Describe reads the data, and says what it found and what it guessed, dropped or will fill.
func (d Data) Describe() (Description, error) {
	if err := d.valid(); err != nil {
		return Description{}, err
	}
	e, err := d.raw()
	if err != nil {
		return Description{}, err
	}
	if e.origin.summary == nil {
		return describeRows(d, e)
	}
	s := *e.origin.summary
	if d.file != nil && d.file.builtIn {
		s.Notes = slices.DeleteFunc(slices.Clone(s.Notes), func(note string) bool { return strings.HasPrefix(note, "The target") })
	}
	s.Notes = slices.Concat([]string{}, s.Notes, gapNotes(e))
	if e.origin.divisor != 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Every feature is divided by %v before use.", e.origin.divisor))
	}
	return Description{d.name, s}, nil
}

// describeRows is Describe for rows that no table stands behind.
func describeRows(d Data, raw *Examples) (Description, error) {
	e := raw.slice(0, raw.Rows)
	if d.asClasses && e.Classes == nil {
		if err := e.readAsClasses(); err != nil {
			return Description{}, err
		}
	}
	s := table.Summary{Rows: e.Rows, Task: table.Regression, Target: table.TargetSummary{Name: "y"}}
	if e.Classes == nil {
		s.Target.Mean = new(Sample(e.Y).Mean())
	} else {
		s.Task, s.Target.Classes = table.Classification, map[string]int{}
		for _, class := range e.Y {
			s.Target.Classes[e.Classes[int(class)]]++
		}
	}
	e.origin.Schema = numberedSchema(e.Inputs)
	missing, means := e.missing(), columnMeans(e.X, e.Inputs, func(x float64, _ int) float64 { return x })
	for j, f := range e.origin.Features {
		s.Features = append(s.Features, table.ColumnSummary{Name: f.Name, Kind: "number", Missing: missing[j], Mean: &means[j]})
	}
	for row := range slices.Chunk(e.X, e.Inputs) {
		if slices.ContainsFunc(row, math.IsNaN) {
			s.RowsWithMissing++
		}
	}
	s.Notes = append([]string{}, gapNotes(e)...)
	if raw.HeldOut != nil {
		s.Notes = append(s.Notes, fmt.Sprintf("It comes with %s held out, beside these.", table.Count(raw.HeldOut.Rows, "row")))
	}
	return Description{d.name, s}, nil
}

// missing counts the gaps in each raw input.
func (e *Examples) missing() []int {
	counts := make([]int, e.Inputs)
	for i, x := range e.X {
		if math.IsNaN(x) {
			counts[i%e.Inputs]++
		}
	}
	return counts
}

// gapNotes says what will be filled in raw rows.
func gapNotes(e *Examples) (notes []string) {
	var numbers, categories []string
	total := 0
	for j, n := range e.missing() {
		if f := e.origin.Features[j]; n > 0 && f.Categories == nil {
			numbers = append(numbers, f.Name)
		} else if n > 0 {
			categories = append(categories, f.Name)
		}
		total += n
	}
	var how []string
	if numbers != nil {
		how = append(how, fmt.Sprintf("the mean in %s", table.List(numbers)))
	}
	if categories != nil {
		how = append(how, fmt.Sprintf("each category's share in %s", table.List(categories)))
	}
	if total > 0 {
		notes = append(notes, fmt.Sprintf("Filled %s from the training rows: %s.", table.Count(total, "missing value"), strings.Join(how, "; ")))
	}
	return notes
}

// Headline is the description in one line.
func (d Description) Headline() string {
	used := slices.DeleteFunc(slices.Clone(d.Features), func(f table.ColumnSummary) bool { return f.SetAside != "" })
	return fmt.Sprintf("%s: %s, %d with missing values; %s; a %s of %q.", d.Name,
		table.Count(d.Rows, "row"), d.RowsWithMissing, table.Count(len(used), "feature"), d.Task, d.Target.Name)
}

func (d Description) String() string {
	const most = 40
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(w, "%s\n\ncolumn\tkind\tmissing\tvalues\n", d.Headline())
	for _, f := range d.Features[:min(len(d.Features), most)] {
		values := table.List(f.Categories)
		if f.SetAside != "" {
			values = "set aside: " + f.SetAside
		} else if f.Mean != nil {
			values = fmt.Sprintf("mean %.6g", *f.Mean)
		}
		_, _ = fmt.Fprintf(w, "%.40s\t%s\t%d\t%s\n", f.Name, f.Kind, f.Missing, values)
	}
	if len(d.Features) > most {
		_, _ = fmt.Fprintf(w, "(%d more)\t\t\t\n", len(d.Features)-most)
	}
	_, _ = fmt.Fprintf(w, "%.40s\ttarget\t%d\t%s\n", d.Target.Name, d.Target.Missing, d.targetValues())
	_ = w.Flush() // a Builder cannot fail
	return text.String() + bulleted(d.Notes)
}

func (d Description) targetValues() string {
	if d.Target.Mean != nil {
		return fmt.Sprintf("mean %.6g", *d.Target.Mean)
	}
	var classes []string
	for i, label := range slices.Sorted(maps.Keys(d.Target.Classes)) {
		if i == 12 {
			classes = append(classes, fmt.Sprintf("and %d more", len(d.Target.Classes)-i))
			break
		}
		classes = append(classes, fmt.Sprintf("%.40q (%d)", label, d.Target.Classes[label]))
	}
	return strings.Join(classes, ", ")
}

func bulleted(notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	return "\n- " + strings.Join(notes, "\n- ") + "\n"
}

// Show displays the description below the cell, or prints it outside a notebook.
func (d Description) Show() {
	announced.Store(d.brief(), true)
	showText(d.String())
}

func (d Description) brief() string { return d.Headline() + bulleted(d.Notes) }

func showText(text string) {
	if !display.InNotebook() {
		fmt.Print(text)
		return
	}
	display.Send(display.Bundle{"text/plain": text, "text/html": `<pre style="white-space:pre-wrap">` + html.EscapeString(text) + "</pre>"})
}

// announced holds the readings that this cell has made known: by their text, and by their dataFile.
var announced sync.Map

// announce shows in a notebook, once, what was guessed about a user's file.
func announce(d Data) {
	if !display.InNotebook() {
		return
	}
	if _, done := announced.LoadOrStore(d.file, true); done {
		return
	}
	if about, err := d.Describe(); err == nil {
		if _, done := announced.LoadOrStore(about.brief(), true); !done {
			showText(about.brief())
		}
	}
}
