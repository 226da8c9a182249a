package table

import (
	"errors"
	"io"
	"slices"
)

// A Sheet is the cells of one sheet of a workbook. Rows[0] is its row 1, and a row ends at its last value.
type Sheet struct {
	Rows  [][]string
	Notes []string
}

// OpenWorkbook returns the named sheet of an xlsx file, or the first with a
// table. Package xlsx sets it: its library is too slow to link into every cell.
var OpenWorkbook func(r io.Reader, sheet string) (Sheet, error)

func readWorkbook(open opener, f Format) (*grid, error) {
	if OpenWorkbook == nil {
		return nil, errors.New(`to read an xlsx workbook, add this line to the cell: import _ "github.com/optlab-go/optlab/pkg/optlab/xlsx"`)
	}
	r, err := open()
	if err != nil {
		return nil, err
	}
	sheet, err := OpenWorkbook(r, f.Sheet)
	if err != nil {
		return nil, err
	}
	var records []record
	for i, cells := range sheet.Rows {
		if i >= f.Skip && filledWidth(cells) > 0 {
			records = append(records, record{i + 1, cells})
		}
	}
	head, width := slices.Clone(records[:min(len(records), headLines)]), 0
	for _, r := range head {
		width = max(width, filledWidth(r.cells))
	}
	for i, r := range head {
		head[i].cells = make([]string, width)
		copy(head[i].cells, r.cells)
	}
	l, err := findLayout(head, f, 0)
	if err != nil {
		return nil, err
	}
	l.notes = append(sheet.Notes, l.notes...)
	// A workbook keeps numbers with a point, whatever it shows.
	return l.fill(len(records), newCellReader(style{mark: '.'}, f.Missing), func(yield func(record) error) error {
		for _, r := range records {
			if err := yield(r); err != nil {
				return err
			}
		}
		return nil
	})
}
