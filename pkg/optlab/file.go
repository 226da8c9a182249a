package optlab

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/optlab-go/optlab/internal/table"
)

// FromFile describes the examples in a file: delimited text, xlsx, LIBSVM, IDX
// or .npy, gzipped or not. Categories become one-hot inputs; identifiers, dates
// and free text are set aside; rows with no target are dropped. [Data.Describe]
// tells what was guessed, and a notebook shows that when the file is first used.
//
// For xlsx, add: import _ "github.com/optlab-go/optlab/pkg/optlab/xlsx"
func FromFile(path string) Data {
	f := &dataFile{source: table.File(path)}
	return f.data(filepath.Base(path), fmt.Sprintf("FromFile(%q)", path))
}

// Format says how a file is written, where that cannot be guessed. Leave the other fields empty.
type Format struct {
	Separator  string   // one character, "tab" or "space"
	Decimal    string   // the decimal mark: "." or ","
	Encoding   string   // such as "windows-1252"; the default is UTF-8
	Header     string   // "yes" or "no": whether the first line read names the columns
	Skip       int      // lines above the table
	Sheet      string   // of a workbook
	Missing    []string // more words that mean "no value", such as "-999"
	TargetFile string   // a file of one column that holds the targets
}

// A dataFile is a table and how to read it.
type dataFile struct {
	table.Options
	source  table.Source
	builtIn bool
	divisor float64 // see origin

	heldOut        *table.Source
	heldOutTargets string
}

func (f *dataFile) data(name, code string) Data {
	d := newData(name, f.once())
	d.file, d.code = f, code
	return d
}

func (f *dataFile) once() func(int) (*Examples, error) {
	read := sync.OnceValues(f.read)
	return func(int) (*Examples, error) { return read() }
}

// reading changes how the table is read.
func (d Data) reading(setter string, change func(*dataFile)) Data {
	if d.file == nil {
		return d.changed(errorf("%s is for data with columns, such as FromFile's or Penguins, and %s has none", setter, d.name))
	}
	f := *d.file
	change(&f)
	d.file, d.source = &f, f.once()
	return d.Redraw(d.draw)
}

// Target names the column to predict, in any letter case, or gives its number
// from 1, as in "1". The default is one named target, label or class, or else the last.
func (d Data) Target(column string) Data {
	return d.reading("Target", func(f *dataFile) { f.Target = column })
}

// Regression reads a file's target as an amount, though it looks like classes. See also [Data.Classes].
func (d Data) Regression() Data {
	return d.reading("Regression", func(f *dataFile) { f.Task = table.Regression })
}

// Ignore leaves columns out.
func (d Data) Ignore(columns ...string) Data {
	return d.reading("Ignore", func(f *dataFile) { f.Ignore = slices.Concat(f.Ignore, columns) })
}

// Keep uses columns that would be set aside as row numbers, identifiers or dates.
func (d Data) Keep(columns ...string) Data {
	return d.reading("Keep", func(f *dataFile) { f.Keep = slices.Concat(f.Keep, columns) })
}

// Categories reads columns as categories, though they hold numbers.
func (d Data) Categories(columns ...string) Data {
	return d.reading("Categories", func(f *dataFile) { f.Categories = slices.Concat(f.Categories, columns) })
}

// Format says how the file is written.
func (d Data) Format(format Format) Data {
	format.Missing = slices.Clone(format.Missing)
	return d.reading("Format", func(f *dataFile) { f.Format = table.Format(format) })
}

// HoldOutFile takes the held-out rows from a second file, written like the
// first. If its targets are in a file of their own, give that too.
func (d Data) HoldOutFile(path string, targetFile ...string) Data {
	d.holdShare, d.holdAfter = 0, 0
	source := table.File(path)
	return d.reading("HoldOutFile", func(f *dataFile) {
		if f.heldOut, f.heldOutTargets = &source, ""; len(targetFile) > 0 {
			f.heldOutTargets = targetFile[0]
		}
	}).changed(need(len(targetFile) <= 1, "HoldOutFile", "the number of target files", len(targetFile), "at most 1"))
}

func (f *dataFile) read() (*Examples, error) {
	t, err := table.Read(f.source, f.Options)
	if err != nil {
		return nil, errorf("%w", err)
	}
	e := examplesOf(t, f.divisor)
	if f.heldOut == nil {
		return e, nil
	}
	format := f.Format
	format.TargetFile = f.heldOutTargets
	test, err := table.ReadLike(*f.heldOut, format, t.Schema, true)
	if err != nil {
		return nil, errorf("%w", err)
	}
	if test.Rows == 0 {
		return nil, errorf("%s has no row with a target", f.heldOut.Name)
	}
	for _, note := range test.Summary.Notes {
		t.Summary.Notes = append(t.Summary.Notes, filepath.Base(f.heldOut.Name)+": "+note)
	}
	if e.HeldOut = examplesOf(test, f.divisor); e.Classes != nil {
		e.shareClasses(e.HeldOut)
	}
	return e, nil
}

func examplesOf(t *table.Table, divisor float64) *Examples {
	for i := 0; i < len(t.X) && divisor != 0; i++ {
		if t.Features[i%len(t.Features)].Categories == nil {
			t.X[i] /= divisor
		}
	}
	return &Examples{
		Rows: t.Rows, Inputs: len(t.Features), Targets: 1, X: t.X, Y: t.Y, Classes: t.Target.Categories,
		origin: origin{t.Schema, &t.Summary, divisor},
	}
}

// shareClasses numbers other's classes as e's. Those that e lacks come last.
func (e *Examples) shareClasses(other *Examples) {
	places := placesAmong(e.Classes, other.Classes)
	for class, place := range places {
		if place < 0 {
			places[class], e.Classes = len(e.Classes), append(slices.Clip(e.Classes), other.Classes[class])
		}
	}
	for i, class := range other.Y {
		other.Y[i] = float64(places[int(class)])
	}
	other.Classes = e.Classes
}
