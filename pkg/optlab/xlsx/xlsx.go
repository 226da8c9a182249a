// Package xlsx lets optlab.FromFile read Excel workbooks. It is apart from
// optlab because the library that it uses slows the link of a cell.
//
//	import _ "github.com/optlab-go/optlab/pkg/optlab/xlsx"
package xlsx

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/optlab-go/optlab/internal/table"
)

func init() { table.OpenWorkbook = open }

// A workbook is held in memory as text, so its limits are below those of other files.
const (
	maxUnpacked = 1 << 30
	maxCells    = 20_000_000
)

func open(r io.Reader, name string) (table.Sheet, error) {
	book, err := excelize.OpenReader(io.LimitReader(r, maxUnpacked), excelize.Options{UnzipSizeLimit: maxUnpacked})
	if err != nil {
		return table.Sheet{}, fmt.Errorf("it is a zip file, but no xlsx workbook of up to 1 GiB (%w): unpack it, or save the sheet as CSV", err)
	}
	defer book.Close()
	names := book.GetSheetList()
	if len(names) == 0 {
		return table.Sheet{}, errors.New("it is a zip file, but no xlsx workbook: unpack it, or save the sheet as CSV")
	}
	if name == "" {
		name = tableSheet(book, names)
	} else if !slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) }) {
		return table.Sheet{}, fmt.Errorf("it has no sheet %q: its sheets are %s", name, table.List(names))
	}
	var sheet table.Sheet
	if len(names) > 1 {
		sheet.Notes = []string{fmt.Sprintf("Read the sheet %q, of %s. To choose another, use %s.", name, table.List(names), table.FormatOption("Sheet", "NAME"))}
	}
	if sheet.Rows, err = rows(book, name, excelize.TotalRows, true); err != nil {
		return sheet, err
	}
	return sheet, spellDates(book, name, sheet.Rows)
}

// sample is how many rows show what a sheet holds.
const sample = 50

// tableSheet returns the first visible sheet that has a table, and not just a cover note.
func tableSheet(book *excelize.File, names []string) string {
	best, most := names[0], 0
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); !visible || len(names) == 1 {
			continue
		}
		head, _ := rows(book, name, sample, true) // a sheet that cannot be read is not chosen
		if wide := min(20, len(slices.DeleteFunc(head, func(cells []string) bool { return len(cells) < 2 }))); wide > most {
			best, most = name, wide
		}
	}
	return best
}

// rows returns a sheet's first rows, as they are stored or as they are shown.
func rows(book *excelize.File, name string, most int, stored bool) (all [][]string, err error) {
	iterator, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer iterator.Close()
	for count := 0; len(all) < most && iterator.Next(); {
		cells, err := iterator.Columns(excelize.Options{RawCellValue: stored})
		if err != nil {
			return nil, err
		}
		if count += len(cells); count > maxCells {
			return nil, fmt.Errorf("the sheet %q is past the limit of %d cells: save it as CSV", name, maxCells)
		}
		all = append(all, cells)
	}
	return all, iterator.Error()
}

// spellDates rewrites the columns that are shown as dates. A workbook stores a date as a number of days.
func spellDates(book *excelize.File, name string, stored [][]string) error {
	shown, err := rows(book, name, sample, false)
	votes := map[int]int{} // a date above the table must not decide for its column
	for i, cells := range shown[:min(len(shown), len(stored))] {
		for j, cell := range cells[:min(len(cells), len(stored[i]))] {
			if _, err := strconv.ParseFloat(stored[i][j], 64); err != nil {
				continue
			}
			if votes[j]--; table.IsDate(cell) {
				votes[j] += 2
			}
		}
	}
	for _, cells := range stored {
		for j := range cells {
			if votes[j] <= 0 {
				continue
			}
			if days, err := strconv.ParseFloat(cells[j], 64); err == nil {
				date, _ := excelize.ExcelDateToTime(days, false) // a negative one is the zero time
				cells[j] = date.Format(time.DateTime)
			}
		}
	}
	return err
}
