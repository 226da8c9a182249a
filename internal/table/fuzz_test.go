package table

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

// checkAnyInput wants an error, or a table that is whole and that can be read like itself.
func checkAnyInput(t *testing.T, content string) {
	table, err := Read(fromBytes(content), Options{})
	if err != nil {
		return
	}
	if len(table.X) != table.Rows*len(table.Features) || len(table.Y) != table.Rows || table.Rows < 1 {
		t.Fatalf("%d rows of %d features have %d inputs and %d targets", table.Rows, len(table.Features), len(table.X), len(table.Y))
	}
	valid := func(v float64, f Feature) bool {
		return !math.IsInf(v, 0) && (f.Categories == nil || math.IsNaN(v) || v == math.Trunc(v) && v >= 0 && int(v) < len(f.Categories))
	}
	for i, x := range table.X {
		if !valid(x, table.Features[i%len(table.Features)]) {
			t.Fatalf("input %d is %v", i, x)
		}
	}
	for i, y := range table.Y {
		if math.IsNaN(y) || !valid(y, table.Target) {
			t.Fatalf("target %d is %v", i, y)
		}
	}
	if _, err := json.Marshal(table.Summary); err != nil {
		t.Fatal(err)
	}
	if again, err := ReadLike(fromBytes(content), Format{}, table.Schema, true); err != nil || len(again.X) != len(table.X) {
		t.Fatalf("read like itself, it gives %+v, %v", again, err)
	}
}

func fuzz(f *testing.F, prefix string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(strings.TrimPrefix(seed, prefix))
	}
	f.Fuzz(func(t *testing.T, content string) { checkAnyInput(t, prefix+content) })
}

func FuzzDelimited(f *testing.F) {
	fuzz(f, "", tidy, body, "Title;;\n\"\";a;b\r\n1;1,5;x\r\n2;-;y\r\nTotal;1,5;\r\n", "# a b\n1 \"x y\"\n2\t?\n", "a,b\n\"1,200.5\" , 2024-01-01\n",
		"B,A,B\n,x,0\n")
}

func FuzzLIBSVM(f *testing.F) { fuzz(f, "1 1:1\n", "+1 1:7 3:2 # c\n-1 qid:1 2:NaN\n", "0\n.\n") }

func FuzzIDX(f *testing.F) {
	fuzz(f, "\x00\x00", idxLabels, "\x00\x00\x0b\x02\x00\x00\x00\x01\x00\x00\x00\x02\xff\xfe\x00\x01")
}

func FuzzNPY(f *testing.F) {
	fuzz(f, "\x93NUMPY", npyFile("<f4", true, "2, 2", []float32{1, 2, 3, 4}), npyFile("|u1", false, "2,", []byte{1, 2}))
}
