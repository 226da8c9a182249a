package table

import "testing"

func TestLIBSVM(t *testing.T) {
	table := mustRead(t, "# a comment\n1 1:7 3:2\n-1 qid:4 2:0.5 # another\r\n1\n", Options{})
	same(t, "X and Y", []any{table.X, table.Y, table.Target.Categories}, "[[7 0 2 0 0.5 0 0 0 0] [1 0 1] [-1 1]]")
	for content, want := range map[string]string{
		"1 1:1\n1 0:7\n":        "line 2: the index is 0",
		"1 1:1\n1 2:1 2:3\n":    "line 2: the index 2 comes twice",
		"1 1:1\n1 1:1\n1 1:x\n": `line 3: "x" is not a finite number`,
		"1,2 1:1\n1,3 1:1\n":    "want one label",
	} {
		_, err := Read(fromBytes(content), Options{})
		wantError(t, err, want)
	}
}

func TestSparseFilesShareAWidth(t *testing.T) {
	schema := mustRead(t, "1 3:1\n", Options{}).Schema
	for content, want := range map[string]string{"0 1:5\n": "[5 0 0]", "0 1:5 9:1\n": "[5 0 0]"} {
		table, err := ReadLike(fromBytes(content), Format{}, schema, true)
		if err != nil {
			t.Fatal(err)
		}
		same(t, content, table.X, want)
	}
}

func TestTimesOfDayAreNotLIBSVM(t *testing.T) {
	table := mustRead(t, "when,y\n2024-01-01 10:30,1.5\n2024-01-02 11:30,2\n2024-01-03 11:30,4\n", Options{})
	same(t, "Y", table.Y, []float64{1.5, 2, 4})
}
