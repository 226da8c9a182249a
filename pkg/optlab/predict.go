package optlab

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/table"
)

// A Row is a new example: a number or a text for each column's name, or nil where it is missing.
type Row map[string]any

// Predictions are what a [Model] makes of new rows.
type Predictions struct {
	Outputs [][]float64 // for each row, as from [Model.Predict]
	Labels  []string    // each row's likeliest class; nil for a regression
	Notes   []string    // what was guessed or filled, and categories that the model never saw
}

// Columns names the features that the model needs.
func (m *Model) Columns() (names []string) {
	for _, f := range m.schema().Features {
		names = append(names, f.Name)
	}
	return names
}

func (m *Model) schema() table.Schema {
	if m.recipe.origin.Features != nil {
		return m.recipe.origin.Schema
	}
	return numberedSchema(m.Inputs())
}

// numberedSchema is that of a file with no header: n features, and then the target.
func numberedSchema(n int) table.Schema {
	features := make([]table.Feature, n)
	for j := range features {
		features[j] = table.Feature{Name: fmt.Sprint("column ", j+1), Position: j}
	}
	return table.Schema{Features: features, Target: table.Feature{Position: n}, Columns: n + 1}
}

// PredictRows predicts rows written as in the training file. A category that
// the training rows never had counts as missing, with a note.
func (m *Model) PredictRows(rows ...Row) (Predictions, error) {
	schema := m.schema()
	schema.Named = true
	var header []string
	cells := make([][]string, len(rows))
	for i, row := range rows {
		names := slices.Sorted(maps.Keys(row))
		if i == 0 {
			header = names
		} else if !slices.Equal(names, header) {
			return Predictions{}, errorf("PredictRows: row %d has the columns %s, want those of row 1, with nil for a missing value", i+1, table.List(names))
		}
		for _, name := range header {
			cell := ""
			if row[name] != nil {
				cell = fmt.Sprint(row[name])
			}
			cells[i] = append(cells[i], cell)
		}
	}
	return m.predictTable(table.Records("PredictRows", header, cells), Format{}, schema)
}

// PredictFile is [Model.PredictRows] for every row of a file, which may need a
// [Format]. Columns are matched by name, in any order, or without a header by
// position. Others, the target among them, are ignored.
func (m *Model) PredictFile(path string, format ...Format) (Predictions, error) {
	if len(format) > 1 {
		return Predictions{}, need(false, "PredictFile", "the number of formats", len(format), "at most 1")
	}
	return m.predictTable(table.File(path), append(format, Format{})[0], m.schema())
}

func (m *Model) predictTable(source table.Source, format Format, schema table.Schema) (p Predictions, err error) {
	defer catch(&err, "Predict")
	t, err := table.ReadLike(source, table.Format(format), schema, false)
	if err != nil {
		return p, errorf("%w", err)
	}
	e := examplesOf(t, m.recipe.origin.divisor)
	x, unseen := e.X, []string(nil)
	if hasCategories(schema.Features) {
		if x, unseen, err = oneHotColumns(x, t.Features, schema.Features); err != nil {
			return p, errorf("%s: %w", source.Name, err)
		}
	}
	p.Notes = slices.Concat(t.Summary.Notes, gapNotes(e), unseen)
	if x, err = m.recipe.apply(x, true); err != nil {
		return Predictions{}, err
	}
	if p.Outputs = slices.Collect(slices.Chunk(m.predict(x), m.model.Outputs())); m.labels != nil {
		p.Labels, err = m.classify(x)
	}
	return p, err
}

// String lists the first predictions, and the notes.
func (p Predictions) String() string {
	const most = 20
	var text strings.Builder
	for i, outputs := range p.Outputs[:min(len(p.Outputs), most)] {
		if fmt.Fprintf(&text, "row %d: ", i+1); p.Labels != nil {
			fmt.Fprintf(&text, "%s %.3f\n", p.Labels[i], outputs)
		} else {
			fmt.Fprintln(&text, strings.Trim(fmt.Sprintf("%.6g", outputs), "[]"))
		}
	}
	if len(p.Outputs) > most {
		fmt.Fprintf(&text, "(%d more)\n", len(p.Outputs)-most)
	}
	return text.String() + bulleted(p.Notes)
}

// Show displays the predictions below the cell, or prints them outside a notebook.
func (p Predictions) Show() { showText(p.String()) }
