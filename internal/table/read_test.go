package table

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// generated has a header and so many rows.
func generated(header string, rows int, row func(i int) string) string {
	var text strings.Builder
	text.WriteString(header + "\n")
	for i := range rows {
		text.WriteString(row(i) + "\n")
	}
	return text.String()
}

func TestWhatAColumnIs(t *testing.T) {
	cycle := func(words ...string) func(int) string { return func(i int) string { return words[i%len(words)] } }
	format := func(pattern string) func(int) string {
		return func(i int) string { return fmt.Sprintf(pattern, 10+i*7%90) }
	}
	for _, c := range []struct {
		name string
		cell func(i int) string
		want string
	}{
		{"colour", cycle("red", "green", "None"), "category [green None red] "},
		{"genes", cycle("AA", "Aa", "aa"), "category [AA Aa aa] "},
		{"doors", cycle("2", "4", "5more"), "category [2 4 5more] "},
		{"term", cycle("36 months", "60 months"), "category [36 months 60 months] "},
		{"age", format("%d"), "number [] "},
		{"gaps", cycle("1", "-", "2", "None"), "number [] "},
		{"user_id", format("%d"), "number [] identifiers"},
		{"name", format("Person %d"), "category [] identifiers or free text"},
		{"ticket", func(i int) string { return format([]string{"%d", "%d", "PC %d"}[i%3])(i) }, "category [] identifiers or free text"},
		{"when", cycle("2024-03-01", "2024-03-02 10:15"), "category [] dates or times"},
		{"when", cycle("01.03.2024", "3/2/24", "Mar 4, 2024"), "category [] dates or times"},
		{"date", format("453%d"), "number [] dates or times"},
		{"blank", cycle(""), "number [] no values"},
	} {
		table := mustRead(t, generated("x,"+c.name+",y", 60, func(i int) string { return fmt.Sprintf(`0.5,"%s",%d.5`, c.cell(i), i) }), Options{})
		f := table.Summary.Features[1]
		same(t, c.name, fmt.Sprint(f.Kind, " ", f.Categories, " ", f.SetAside), c.want)
		if used := len(table.Features) == 2; used != (f.SetAside == "") {
			t.Errorf("%s: set aside as %q, and used is %v", c.name, f.SetAside, used)
		} else if !used {
			wantNote(t, table, fmt.Sprintf("%q is set aside", c.name))
		}
	}
}

func TestOneTypoAmongFewValuesIsNoCategory(t *testing.T) {
	_, err := Read(fromBytes(generated("flag,y", 100, func(i int) string {
		if i == 77 {
			return "O,1.5"
		}
		return fmt.Sprint(i%2, ",2.5")
	})), Options{})
	wantError(t, err, "line 79", `"O"`)
}

func TestTheTask(t *testing.T) {
	for values, want := range map[string]string{
		"yes no": "map[no:15 yes:15]", "+1 -1": "map[+1:15 -1:15]", "2 4": "map[2:15 4:15]", "0.0 1.0 2.0": "map[0:10 1:10 2:10]",
		"3 4 5 6 7 8": "map[]", "0.5 1.5": "map[]", "1 10 100": "map[]",
	} {
		labels := strings.Fields(values)
		content := generated("x,y", 30, func(i int) string { return "0.5," + labels[i%len(labels)] })
		same(t, values, mustRead(t, content, Options{}).Summary.Target.Classes, want)
		same(t, values+", as classes", len(mustRead(t, content, Options{Task: Classification}).Target.Categories), len(labels))
		if table, err := Read(fromBytes(content), Options{Task: Regression}); labels[0] == "yes" {
			wantError(t, err, "holds words")
		} else {
			same(t, values+", as numbers", table.Summary.Task, Regression)
		}
	}
}

func TestChoosingTheTarget(t *testing.T) {
	const content = "Body Mass,label,z\n1,a,7\n,b,8\n3,a,9.5\n"
	for name, want := range map[string]string{"": "label", "body_mass": "Body Mass", " Z ": "z", "1": "Body Mass"} {
		same(t, name, mustRead(t, content, Options{Target: name}).Target.Name, want)
	}
	table := mustRead(t, content, Options{Target: "1", Task: Regression, Ignore: []string{"label"}})
	same(t, "rows that have a target", []any{table.X, table.Y, table.Summary.Rows}, "[[7 9.5] [1 3] 3]")
	wantNote(t, table, "Dropped 1 row")
	_, err := Read(fromBytes(content), Options{Target: "mass"})
	wantError(t, err, `no column "mass"`, `"Body Mass"`)
	_, err = Read(fromBytes("a,A,y\n1,2,3\n"), Options{Target: "a_"})
	wantError(t, err, "both named")
}

func TestARemarkBesideTheTableIsNoTarget(t *testing.T) {
	table := mustRead(t, "a,y,\n1,3.5,\n4,7,see note\n1,3,\n", Options{})
	same(t, "X and Y", []any{table.X, table.Y}, "[[1 4 1] [3.5 7 3]]")
}

func TestCountingColumnsThatAreFeatures(t *testing.T) {
	row := func(i int) string { return fmt.Sprintf("%d,0.5,%d.5", i+1, i) }
	same(t, "day", len(mustRead(t, generated("day,z,y", 9, row), Options{}).Features), 2)
	same(t, "id", len(mustRead(t, generated("id,z,y", 9, row), Options{}).Features), 1)
	same(t, "id, kept", len(mustRead(t, generated("id,z,y", 9, row), Options{Keep: []string{"id"}}).Features), 2)
}

func TestTooManyCategories(t *testing.T) {
	content := generated("x,town,y", 3*(MaxCategories+1), func(i int) string { return fmt.Sprintf("0.5,t%d,%d.5", i/3, i) })
	same(t, "unasked", mustRead(t, content, Options{}).Summary.Features[1].SetAside, "over 1000 categories")
	_, err := Read(fromBytes(content), Options{Categories: []string{"town"}})
	wantError(t, err, `"town"`, "limit")
	_, err = Read(fromBytes(content), Options{Task: Classification})
	wantError(t, err, `"y"`, "limit")
}

func TestReadLike(t *testing.T) {
	schema := mustRead(t, tidy, Options{Target: "count", Task: Regression}).Schema
	for name, content := range map[string]string{
		"reordered, with more":    "MASS,note,Kind,length\n10,x,fir,2\n?,y,ash,3\n",
		"every column, no header": "2,fir,1,10\n3,ash,1,NA\n",
		"no target, no header":    "2,fir,10\n3,ash,NA\n",
	} {
		table, err := ReadLike(fromBytes(content), Format{}, schema, false)
		if err != nil {
			t.Fatal(name, err)
		}
		same(t, name, []any{table.X, table.Features[1].Categories}, []any{[]float64{2, 1, 10, 3, 0, math.NaN()}, "[ash fir]"})
	}
	for content, want := range map[string]string{
		"length,kind\n1,ash\n":                        `no column "mass"`,
		"length,kind,mass\n1,ash,2\n2,ash,big\n3,a,1": `"big" is not a finite number`,
		"1,2\n": "2 columns",
	} {
		_, err := ReadLike(fromBytes(content), Format{}, schema, false)
		wantError(t, err, want)
	}
}
