package xlsx

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func save(t testing.TB, fill func(book *excelize.File, set func(sheet, cell string, row ...any))) string {
	t.Helper()
	book, path := excelize.NewFile(), filepath.Join(t.TempDir(), "book.xlsx")
	fill(book, func(sheet, cell string, row ...any) {
		if err := book.SetSheetRow(sheet, cell, &row); err != nil {
			t.Fatal(err)
		}
	})
	if err := book.SaveAs(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAWorkbookAsPeopleKeepIt(t *testing.T) {
	day := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	path := save(t, func(book *excelize.File, set func(string, string, ...any)) {
		set("Sheet1", "A1", "Read me first")
		_, _ = book.NewSheet("Trees")
		set("Trees", "B1", "Exported", day)
		set("Trees", "B3", "when", "length", "kind", "mass")
		set("Trees", "B4", day, 1.23456, "ash", 10.5)
		set("Trees", "B5", day.AddDate(0, 0, 1), nil, "oak", 20)
		set("Trees", "B7", day.AddDate(0, 0, 2), 3, "ash", 30)
		set("Trees", "B8", day.AddDate(0, 0, 3), 5, "oak")
		rounded, _ := book.NewStyle(&excelize.Style{NumFmt: 2})
		_ = book.SetCellStyle("Trees", "C4", "C8", rounded)
	})
	data := optlab.FromFile(path)
	rows, err := data.Load()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(rows.X, rows.Y), "[1.23456 1 0 2.11728 0 1 3 1 0] [10.5 20 30]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	about := optlab.Must(data.Describe()).String()
	for _, want := range []string{`Read the sheet "Trees"`, "dates or times", "Dropped 1 row"} {
		if !strings.Contains(about, want) {
			t.Errorf("the description lacks %q:\n%s", want, about)
		}
	}
	if _, err := data.Format(optlab.Format{Sheet: "Shrubs"}).Load(); err == nil || !strings.Contains(err.Error(), `"Sheet1", "Trees"`) {
		t.Errorf("got %v, want the sheets' names", err)
	}
}

func BenchmarkXLSX(b *testing.B) {
	const rows = 10_000
	path := save(b, func(_ *excelize.File, set func(string, string, ...any)) {
		rng := optlab.Rand(0)
		for i := range rows {
			row := make([]any, 10)
			for j := range row {
				row[j] = rng.NormFloat64()
			}
			set("Sheet1", fmt.Sprint("A", i+1), row...)
		}
	})
	for b.Loop() {
		optlab.Must(optlab.FromFile(path).Load())
	}
	b.ReportMetric(float64(b.N)*rows*10/b.Elapsed().Seconds(), "cells/s")
}
