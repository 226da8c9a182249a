// Package table reads data files as people save them.
//
// Reading has two stages. A [Source] parses its format into a grid of numbers
// and words. [Read] then works out what each column is, or [ReadLike] matches
// the columns to those of an earlier table. Whatever is guessed goes into the
// notes, and what cannot be guessed safely is an error that names an option.
package table

import (
	"errors"
	"fmt"
	"strings"
)

// Limits. Input past one is refused before its numbers are allocated.
const (
	MaxNumbers    = 1 << 28 // rows × columns: 2 GiB as float64
	MaxColumns    = 100_000
	MaxCategories = 1000     // in one column, and classes of a target
	maxBytes      = 4 << 30  // in a file, unpacked
	maxLine       = 16 << 20 // bytes in a line
)

// Format says how a file is written. What is left empty is guessed.
type Format struct {
	Separator  string   // one character, "tab" or "space"
	Decimal    string   // "." or ","
	Encoding   string   // such as "windows-1252"; the default is UTF-8
	Header     string   // "yes" or "no": whether the first line read names the columns
	Skip       int      // lines above the table
	Sheet      string   // of a workbook
	Missing    []string // more words that mean "no value"
	TargetFile string   // a file of one column that holds the targets
}

// The two tasks.
const (
	Regression     = "regression"
	Classification = "classification"
)

// Options say how to read a file. A column is given by its name or its number from 1.
type Options struct {
	Format
	Target     string
	Task       string
	Ignore     []string
	Keep       []string // columns to use though they look like identifiers or dates
	Categories []string
}

// A Feature is a column in use.
type Feature struct {
	Name       string   `json:"name"`
	Position   int      `json:"position"`   // among the file's columns, from 0
	Categories []string `json:"categories"` // nil for numbers
}

// A Schema is what [ReadLike] needs to know of an earlier table.
type Schema struct {
	Features []Feature
	Target   Feature // its Categories are the classes; its Position is -1 in a file of its own
	Columns  int     // in the file, used or not
	Named    bool    // the file had a header
}

// A Table holds examples. A category or class is its index in Categories, and a missing value is NaN.
type Table struct {
	Schema
	Rows    int
	X, Y    []float64 // row after row
	Summary Summary
}

// A Summary says how a file was read. It counts before anything is dropped or filled.
type Summary struct {
	Rows            int             `json:"rows"`
	RowsWithMissing int             `json:"rows_with_missing"`
	Task            string          `json:"task"`
	Target          TargetSummary   `json:"target"`
	Features        []ColumnSummary `json:"features"`
	Notes           []string        `json:"notes"`
}

// A TargetSummary has a mean or classes.
type TargetSummary struct {
	Name    string         `json:"name"`
	Missing int            `json:"missing"`
	Mean    *float64       `json:"mean,omitempty"`
	Classes map[string]int `json:"classes,omitempty"`
}

// A ColumnSummary describes a column that is neither the target nor the rows' numbers.
type ColumnSummary struct {
	Name       string   `json:"name"`
	Kind       string   `json:"kind"` // "number" or "category"
	Missing    int      `json:"missing"`
	Mean       *float64 `json:"mean"`
	Categories []string `json:"categories,omitempty"`
	SetAside   string   `json:"set_aside,omitempty"` // why it is not used
}

func (f Format) check() error {
	switch {
	case f.Decimal != "" && f.Decimal != "." && f.Decimal != ",":
		return fmt.Errorf(`the decimal mark is %q, want "." or ","`, f.Decimal)
	case f.Header != "" && f.Header != "yes" && f.Header != "no":
		return fmt.Errorf(`header is %q, want "yes" or "no"`, f.Header)
	case f.Skip < 0:
		return fmt.Errorf("skip is %d, want 0 or more lines", f.Skip)
	}
	return nil
}

var errNoRows = errors.New("it has no rows of data")

func checkSize(rows, columns int) error {
	switch {
	case columns > MaxColumns:
		return fmt.Errorf("it has %d columns, past the limit of %d: keep fewer", columns, MaxColumns)
	case rows < 1 || columns < 1:
		return errNoRows
	case rows > MaxNumbers/columns:
		return fmt.Errorf("its %d rows of %d columns are past the limit of %d numbers (2 GiB): use a part of it", rows, columns, MaxNumbers)
	}
	return nil
}

// FormatOption names a field of [Format], as a flag and as a cell writes it.
func FormatOption(field string, value any) string {
	literal := fmt.Sprintf("%#v", value)
	if words, ok := value.([]string); ok {
		value = words[0]
	}
	flag := strings.Replace(strings.ToLower(field), "file", "-file", 1)
	return fmt.Sprintf("--%s %#v (in a cell, Format{%s: %s})", flag, value, field, literal)
}

// columnOption names an option that takes a column.
func columnOption(setter, column string) string {
	return fmt.Sprintf("--%s %q (in a cell, .%s(%[2]q))", strings.ToLower(setter), column, setter)
}

// Count gives "1 row" or "2 rows".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// List quotes the first few words, for a message.
func List(words []string) string {
	const most = 12
	var quoted []string
	for _, word := range words[:min(len(words), most)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", word))
	}
	if len(words) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(words)-most))
	}
	return strings.Join(quoted, ", ")
}
