package table

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func fromBytes(content string) Source {
	return Source{"sample", func(f Format) (*grid, error) { return readBytes(strings.NewReader(content), f) }}
}

func mustRead(t testing.TB, content string, o Options) *Table {
	t.Helper()
	table, err := Read(fromBytes(content), o)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func gzipped(content string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return b.String()
}

// same compares by the printed form, in which NaN equals NaN.
func same(t testing.TB, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func wantNote(t testing.TB, table *Table, part string) {
	t.Helper()
	if !strings.Contains(strings.Join(table.Summary.Notes, "\n"), part) {
		t.Errorf("got notes %q, want one with %q", table.Summary.Notes, part)
	}
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestLimitsRefuseBeforeAllocating(t *testing.T) {
	wide := strings.Repeat("1,", 2999) + "1\n"
	for name, c := range map[string]struct{ content, want string }{
		"columns":          {strings.Repeat("1,", MaxColumns) + "1\n", "limit of 100000"},
		"numbers":          {strings.Repeat(wide, 50) + strings.Repeat("1\n", 100_000), "limit of 268435456"},
		"a sparse index":   {"1 1:1 2000000000:1\n", "line 1: the index 2000000000 is past the limit"},
		"sparse numbers":   {strings.Repeat("1 99999:1\n", 3000), "limit of 268435456"},
		"an IDX header":    {"\x00\x00\x08\x03\x7f\xff\xff\xff\x00\x00\x00\x1c\x00\x00\x00\x1c", "limit of 268435456"},
		"an IDX promise":   {"\x00\x00\x08\x02\x00\x10\x00\x00\x00\x00\x00\x80abc", "promises 134217740 bytes, and it holds 15"},
		"a packed promise": {gzipped("\x00\x00\x08\x02\x00\x10\x00\x00\x00\x00\x00\x80abc"), "promises 134217740 bytes"},
		"an npy promise":   {npyFile("<f8", false, "1000000, 100", nil), "promises 800000"},
		"an npy header":    {"\x93NUMPY\x02\x00\xff\xff\xff\x7f{}", "damaged"},
	} {
		var err error
		if n := allocated(func() { _, err = Read(fromBytes(c.content), Options{}) }); n > 64<<20 {
			t.Errorf("%s: allocated %d MB", name, n>>20)
		}
		wantError(t, err, c.want)
	}
	_, err := Read(fromBytes(gzipped(strings.Repeat("a", maxLine+1))), Options{})
	wantError(t, err, "line 1 is longer than the limit")
}

func TestFilesThatCannotBeOpened(t *testing.T) {
	dir := t.TempDir()
	_, err := Read(File(filepath.Join(dir, "none.csv")), Options{})
	wantError(t, err, "none.csv", "does not exist", "the current folder is")
	_, err = Read(File(dir), Options{})
	wantError(t, err, "folder")
	packed := gzipped(strings.Repeat("1,2\n3,4\n", 1000))
	_, err = Read(fromBytes(packed[:len(packed)-6]), Options{})
	wantError(t, err, "cut short")
	_, err = Read(fromBytes("PK\x03\x04rest"), Options{})
	wantError(t, err, `import _ "github.com/optlab-go/optlab/pkg/optlab/xlsx"`)
}

// TestWildFiles reads public files, as they were found, from the folder in OPTLAB_WILD.
func TestWildFiles(t *testing.T) {
	dir := os.Getenv("OPTLAB_WILD")
	if dir == "" {
		t.Skip("OPTLAB_WILD is not set")
	}
	var expected struct {
		Files []struct {
			File, Task      string
			Header          bool
			Rows, Columns   int
			TargetIndex     int            `json:"target_index"`
			WithMissing     int            `json:"rows_with_missing"`
			MissingTargets  int            `json:"rows_with_missing_target"`
			NumericFeatures int            `json:"numeric_features"`
			TextFeatures    int            `json:"text_features"`
			Sum             float64        `json:"numeric_feature_sum"`
			TargetMean      float64        `json:"target_mean"`
			ClassCounts     map[string]int `json:"class_counts"`
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err == nil {
		err = json.Unmarshal(text, &expected)
	}
	if err != nil || len(expected.Files) == 0 {
		t.Fatal("no expected answers: ", err)
	}
	for _, want := range expected.Files {
		t.Run(want.File, func(t *testing.T) {
			table, err := Read(File(filepath.Join(dir, want.File)), Options{Target: fmt.Sprint(want.TargetIndex + 1)})
			if err != nil {
				t.Fatal(err)
			}
			s, kinds, sum := table.Summary, map[string]int{}, 0.0
			for _, f := range s.Features {
				if kinds[f.Kind]++; f.Mean != nil {
					sum += *f.Mean * float64(s.Rows-f.Missing)
				}
			}
			same(t, "counts",
				[]any{table.Named, s.Task, s.Rows, table.Columns, s.RowsWithMissing, s.Rows - table.Rows, kinds["number"], kinds["category"], s.Target.Classes},
				[]any{want.Header, want.Task, want.Rows, want.Columns, want.WithMissing, want.MissingTargets, want.NumericFeatures, want.TextFeatures, want.ClassCounts})
			if math.Abs(sum-want.Sum) > 1e-6 || want.Task == Regression && math.Abs(*s.Target.Mean-want.TargetMean) > 1e-12 {
				t.Errorf("the features sum to %f and the target is %+v, want %f and a mean of %v", sum, s.Target, want.Sum, want.TargetMean)
			}
		})
	}
}
