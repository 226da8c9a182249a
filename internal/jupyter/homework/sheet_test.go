package homework

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func sheetFile(t testing.TB, content string) string {
	return filepath.Join(folder(t, map[string][]byte{"grades.csv": []byte(content)}), "grades.csv")
}

func TestMarksSurviveASpreadsheet(t *testing.T) {
	const clean = "student,assignment,score,max_score,manual_score,manual_max,note\n" +
		"'=SUM(A1),quiz,3,3,1,4,\n007,quiz,3,3,2.5,4,\nZoë O'Neil,quiz,3,3,4,4,\n"
	marks := map[string]string{"=SUM(A1)": "1", "007": "2.5", "Zoë O'Neil": "4"}
	class := []string{"=SUM(A1)", "007", "Zoë O'Neil"}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	western, _ := charmap.Windows1252.NewEncoder().String(clean)
	misread, _ := charmap.Windows1252.NewDecoder().String(clean)

	for name, saved := range map[string]string{
		"clean":                 clean,
		"BOM and CRLF":          "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"semicolons":            strings.NewReplacer(",", ";", ".", ",").Replace(clean),
		"UTF-16 with tabs":      utf16,
		"Windows-1252":          western,
		"misread as 1252":       misread,
		"decomposed accents":    strings.ReplaceAll(clean, "ë", "e\u0308"),
		"apostrophe, zeros cut": strings.NewReplacer("'=", "=", "007", "7").Replace(clean),
		"a title, empty rows":   "Autumn marks,,\n,,\n" + clean + ",,,,,,\n",
		"columns moved":         "Manual Score,Assignment,Student\n4,quiz,Zoë O'Neil\n\"2,5\",quiz,007\n1,quiz,'=SUM(A1)\n",
	} {
		s, err := readSheet(sheetFile(t, saved))
		must(t, err)
		for student, want := range marks {
			if got := s.row(student, "quiz", class)[colManual]; got != want {
				t.Errorf("%s: %s has %q, want %s", name, student, got, want)
			}
		}
		if len(s.rows) != len(class) {
			t.Errorf("%s: the rows are %q", name, s.rows)
		}
	}
}

func TestSheetKeepsWhatItCannotPlace(t *testing.T) {
	path := sheetFile(t, "comment,student,assignment,manual_score\nwell put,李明,quiz,3\nwhose?,??,quiz,2,stray\n")
	s, err := readSheet(path)
	must(t, err)
	if row := s.row("王芳", "quiz", []string{"王芳", "张伟"}); row[colManual] != "" {
		t.Errorf("she got another's row: %q", row)
	}
	must(t, s.write(path))
	data, _ := os.ReadFile(path)
	for _, want := range []string{"note,comment,\n", "李明,quiz,,,3,,,well put,\n", "??,quiz,,,2,,,whose?,stray\n"} {
		if !strings.Contains(string(data), want) {
			t.Errorf("%q is not in\n%s", want, data)
		}
	}
}

func TestUnreadableSheetIsLeftAlone(t *testing.T) {
	for _, content := range []string{"PK\x03\x04", "name,mark\nada,3\n", "student,assignment,manual_score\n\"ada,quiz,3\nbo,quiz,4\n"} {
		path := sheetFile(t, content)
		_, err := Open(filepath.Dir(path))
		if data, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "left alone") || string(data) != content {
			t.Errorf("%q became %q, with the error %v", content, data, err)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add("student;assignment;manual_score;student\n=a;b;1,5;c;d\nx\n")
	f.Fuzz(func(t *testing.T, content string) {
		path := sheetFile(t, content)
		s, err := readSheet(path)
		if err != nil {
			return
		}
		must(t, s.write(path))
		if again, err := readSheet(path); err != nil || len(again.rows) != len(s.rows) {
			t.Errorf("%d rows were written, and read back as %v, %v", len(s.rows), again, err)
		}
	})
}
