package homework

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	source "github.com/optlab-go/optlab"
	"github.com/optlab-go/optlab/internal/browsertest"
)

var usual = Options{Timeout: 30 * time.Second}

// twiceBy is the quiz with some statements before a right first answer.
func twiceBy(statements string) notebook {
	return quiz().with("twice-answer", "func twice(x int) int {\n"+statements+"\nreturn 2 * x\n}")
}

// A case is a submission with the score that it earns, and a part of its note.
type submissionCase struct {
	notebook    notebook
	score, note string
}

func gradeCases(t *testing.T, assignments []Assignment, out string, opts Options, cases map[string]submissionCase) {
	t.Helper()
	name, files := assignments[0].Name, map[string][]byte{}
	for student, c := range cases {
		files[student+"/"+name+extension] = c.notebook.encode()
	}
	must(t, grade(t, assignments, files, out, opts))
	rows := rowsOf(t, out)
	for student, c := range cases {
		row := rows[asText(student)+"/"+name]
		if row == nil || row[colScore] != c.score || !strings.Contains(row[colNote], c.note) || c.note == "" && row[colNote] != "" {
			t.Errorf("%s: got %q, want the score %s and the note %q", student, row, c.score, c.note)
		}
	}
}

func TestGradeAClass(t *testing.T) {
	const marked = "student;assignment;manual_score;remark\nZoë O'Neil;quiz;3,5;neat\nleft;quiz;2;\n"
	const markup = `<img src=x onerror="document.title='run'"> & <b>bold`
	out := filepath.Dir(sheetFile(t, marked))
	gradeCases(t, assignmentsOf(t, quiz()), out, usual, map[string]submissionCase{
		"Zoë O'Neil": {twiceBy(`log.Println("<h2>hello"); fmt.Println(x)`).with("why", markup+" $y^2$"), "3", ""},
		"=SUM(A1)":   {twiceBy("os.Exit(0)"), "2", "twice: exited early"},
		"<i>[*]":     {twiceBy("return 4").with("twice", "%%"), "2", "has been put back"},
		"empty":      {notebook{}, "0", "corrupt"},
	})
	rows := rowsOf(t, out)
	if got, want := rows["Zoë O'Neil/quiz"], []string{"Zoë O'Neil", "quiz", "3", "3", "3.5", "4", "", "neat"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if rows["left/quiz"][colManual] != "2" || rows["'=SUM(A1)/quiz"][colManual] != "" {
		t.Errorf("got %q", rows)
	}
	pages := contents(t, filepath.Join(out, "feedback"))
	if page := pages["<i>[*]/quiz.html"]; len(pages) != 4 || !strings.Contains(page, "<h1>&lt;i&gt;[*]</h1>") || strings.Contains(page, ">617<") {
		t.Errorf("of %d pages, one lacks its name or shows the hidden test", len(pages))
	}

	page := browsertest.Open(t, filepath.Join(out, "feedback", "Zoë O'Neil", "quiz.html"))
	page.Until(`document.querySelectorAll("mjx-container svg").length === 3`)
	shown := page.JS("document.body.innerText")
	for _, want := range []string{"Zoë O'Neil", "3 of 3", "3.5 of 4", markup, "<h2>hello"} {
		if !strings.Contains(shown, want) {
			t.Errorf("the page lacks %q:\n%s", want, shown)
		}
	}
	if len(page.Outside())+len(page.Exceptions()) > 0 {
		t.Errorf("requests %q, errors %q", page.Outside(), page.Exceptions())
	}
}

// Every runaway here ends by itself, and then answers rightly.
func TestBadAnswersCostOnlyTheirOwnQuestion(t *testing.T) {
	slow(t)
	t.Parallel()
	top := func(code string) notebook {
		return quiz().with("twice-answer", "func twice(x int) int { return 2 * x }\n"+code)
	}
	gradeCases(t, assignmentsOf(t, quiz()), t.TempDir(), Options{Timeout: 15 * time.Second}, map[string]submissionCase{
		"syntax":      {twiceBy("if {"), "2", "twice-answer: does not compile"},
		"endless":     {twiceBy("signal.Ignore(os.Interrupt); time.Sleep(20 * time.Second)"), "2", "twice: was still running after 15 s"},
		"flood":       {twiceBy(`for range 1000 { fmt.Println(strings.Repeat("x", 50_000)) }`), "2", "twice: printed more than"},
		"memory":      {twiceBy("runtime.KeepAlive(make([]byte, 3<<30))"), "2", "twice: ran out of memory"},
		"bad var":     {top(`var _, x = 0, []int{}[len(os.Args)]`), "2", "twice-answer: crashed"},
		"exit at top": {top("func init() { os.Exit(0) }"), "2", "twice-answer: exited early"},
		"no test":     {twiceBy("return 0").without("twice"), "2", "put back"},
		"no answer":   {quiz().without("twice-answer"), "2", "answer cell is missing"},
		"chatty":      {twiceBy("for i := range 20_000 { log.Println(i); fmt.Println(i) }"), "3", ""},
		"scratch":     {top("%%\ntime.Sleep(20 * time.Second)").inserting(3, plain("code", "%reset")), "3", ""},
		"helper":      {twiceBy("help()").inserting(1, plain("code", "func help() {}\nfunc main() { os.Exit(3) }")), "3", ""},
		"bad scratch": {quiz().inserting(3, plain("code", "var y = func() int { panic(1) }()")), "3", "an added cell: crashed"},
	})
}

func TestCourseSolvedGetsAllAndUntouchedNothing(t *testing.T) {
	slow(t)
	t.Parallel()
	course, err := Course(source.Tree)
	must(t, err)
	files, out := map[string][]byte{}, t.TempDir()
	for _, a := range course {
		files["untouched/"+a.Name+extension], err = fs.ReadFile(source.Tree, "notebooks/homework/release/"+a.Name+extension)
		must(t, err)
	}
	must(t, grade(t, course, files, out, usual)) // which fails unless each solved notebook gets full marks
	rows, pages := rowsOf(t, out), contents(t, filepath.Join(out, "feedback"))
	for _, a := range course {
		page := pages["untouched/"+a.Name+".html"]
		tests := slices.DeleteFunc(slices.Clone(a.cells), func(c cell) bool { return !c.isGraded() || c.isAnswer() })
		if row := rows["untouched/"+a.Name]; row[colScore] != "0" || row[colNote] != "" || strings.Count(page, "Not answered yet") != len(tests) {
			t.Errorf("got %q, and %d of %d checks say that they are not answered", row, strings.Count(page, "Not answered yet"), len(tests))
		}
	}
}

func TestNobodyIsGradedIfTheSolutionFails(t *testing.T) {
	slow(t)
	out := t.TempDir()
	err := grade(t, assignmentsOf(t, quiz().with("square", "%%\ncube(3)")), map[string][]byte{"ada/quiz.ipynb": quiz().encode()}, out, usual)
	if err == nil || !strings.Contains(err.Error(), "only 1 of 3") || !strings.Contains(err.Error(), "undefined: cube") || len(rowsOf(t, out)) > 0 {
		t.Errorf("got %v and the rows %q", err, rowsOf(t, out))
	}
}

func TestOpenRefuses(t *testing.T) {
	out := t.TempDir()
	book, err := Open(out)
	must(t, err)
	defer book.Close()
	if _, err := Open(out); err == nil || !strings.Contains(err.Error(), "another optlab") {
		t.Errorf("a second grader got %v", err)
	}
	unwritable := []string{filepath.Join(book.Sheet(), "below a file")}
	if os.Geteuid() != 0 {
		unwritable = append(unwritable, t.TempDir())
		must(t, os.Chmod(unwritable[1], 0o500))
	}
	for _, dir := range unwritable {
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "writable") {
			t.Errorf("%s gave %v", dir, err)
		}
	}
}
