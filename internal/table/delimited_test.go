package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

const (
	header = "length,kind,count,mass\n"
	body   = "1.5,ash,3,1200.5\n-2.25,oak,NA,3400\n0.5,ash,7,950.25\n4,elm,1,2000\n3.5,oak,2,1500\n6,ash,9,1000\n"
	tidy   = header + body
)

func eachLine(text string, change func(i int, line string) string) string {
	var out strings.Builder
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		out.WriteString(change(i, line) + "\n")
	}
	return out.String()
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tidy) }
	quoted := regexp.MustCompile(`[^,\n]+`).ReplaceAllString(tidy, `"$0"`)
	indexed := func(name string, first int) string {
		return name + header + eachLine(body, func(i int, line string) string { return fmt.Sprint(first+i, ",", line) })
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(swap(",", "\t"))
	for name, content := range map[string]string{
		"as it is":                      tidy,
		"byte-order mark":               "\ufeff" + tidy,
		"byte-order mark and a quote":   "\ufeff" + quoted,
		"Excel's Unicode text":          utf16,
		"gzip":                          gzipped(tidy),
		"CRLF":                          swap("\n", "\r\n"),
		"CR":                            swap("\n", "\r"),
		"no last line end":              strings.TrimSpace(tidy),
		"semicolons":                    swap(",", ";"),
		"tabs, with an empty cell":      swap(",", "\t", "NA", ""),
		"bars":                          swap(",", "|"),
		"runs of spaces":                swap(",", "   \t", "\n", " \n "),
		"decimal commas":                swap(",", ";", ".", ","),
		"decimal commas and spaces":     swap(",", " ", ".", ","),
		"quoted decimal commas":         strings.ReplaceAll(quoted, ".", ","),
		"thousands":                     swap("1200.5", `"1,200.5"`, "3400", `"3,400"`),
		"European thousands":            swap("1200.5", "1.200,5", "3400", "3.400", ",", ";", ".", ","),
		"stray spaces":                  swap(",", " , "),
		"spaces around quotes":          strings.NewReplacer(",", " , ", "\n", " \n").Replace(quoted),
		"no header":                     body,
		"no header, decimal commas":     strings.NewReplacer(",", ";", ".", ",").Replace(body),
		"a title":                       "Trees, by kind\n\n" + tidy,
		"a padded title":                "Trees,,,\nRows,6,,\n,,,\n" + tidy,
		"a title as wide as the header": "Trees, measured, by us, in May\n" + tidy,
		"a title and no header":         "Trees\n" + body,
		"comments":                      "# made by hand\n# on a day\n" + tidy + "# the end\n",
		"NumPy's header":                "# " + swap(",", " "),
		"sep line":                      "sep=;\n" + swap(",", ";"),
		"group names":                   "size,size,other,other\n" + tidy,
		"units":                         header + "m,,pieces,kg\n" + body,
		"one unit":                      header + ",,,kg\n" + body,
		"empty rows":                    swap("3400\n", "3400\n\n,,,\n  \n") + ",,,\n",
		"trailing columns":              swap("\n", ",,\n"),
		"trailing separators in rows":   header + strings.ReplaceAll(body, "\n", ",\n"),
		"totals":                        tidy + "Total,,22,10050.75\n",
		"totals in another language":    tidy + "13.25,Summe,22,10050.75\n",
		"a footnote":                    tidy + "\nSource: a forest\n",
		"a padded footnote":             tidy + "Source: a forest,,,\n",
		"pandas' index":                 indexed(",", 0),
		"pandas' index, saved twice":    indexed("Unnamed: 0,", 0),
		"R's row names":                 indexed(`"",`, 1),
		"R's write.table":               indexed("", 1),
		"R's X":                         indexed("X,", 1),
		"missing as ?":                  swap("NA", "?"),
		"missing as a sheet's error":    swap("NA", "#DIV/0!"),
		"a category in another case":    swap("6,ash", "6,Ash"),
		"exponents and full width":      swap("1200.5", "1.2005E+03", "3400", "３４００", "-2", "−2"),
	} {
		t.Run(name, func(t *testing.T) {
			table, nan := mustRead(t, content, Options{}), math.NaN()
			same(t, "X", table.X, []float64{1.5, 0, 3, -2.25, 2, nan, 0.5, 0, 7, 4, 1, 1, 3.5, 2, 2, 6, 0, 9})
			same(t, "Y", table.Y, []float64{1200.5, 3400, 950.25, 2000, 1500, 1000})
			same(t, "summary", []any{table.Summary.Rows, table.Summary.RowsWithMissing, len(table.Summary.Features)}, []int{6, 1, 3})
			if len(table.Features) == 3 && !strings.Contains(name, "no header") {
				same(t, "names", []any{table.Features[0].Name, table.Features[1].Categories, table.Target.Name}, "[length [ash elm oak] mass]")
			}
		})
	}
}

func TestAmbiguityNamesTheCauseAndTheOption(t *testing.T) {
	latin, _ := charmap.Windows1252.NewEncoder().String(strings.ReplaceAll(tidy, "elm", "érable"))
	for name, c := range map[string]struct {
		content string
		want    []string
		settled Options
		rows    int // once settled; 0 if the file must be mended
	}{
		"a typo":                  {strings.Replace(tidy, "3.5", "3.5x", 1), []string{"line 6", `"length"`, `"3.5x"`, "--missing", "--categories"}, Options{Format: Format{Missing: []string{"3.5x"}}}, 6},
		"a typo in the first row": {"x,y\n1o,a\n2,b\n3,a\n4,b\n", []string{"line 2", `"1o"`}, Options{Categories: []string{"x"}}, 4},
		"a word in the first row": {"x,y\noops,a\n2,b\n3,c\n4,b\n", []string{"line 2", `"oops"`, "--missing", "--skip 1"}, Options{Format: Format{Missing: []string{"oops"}}}, 4},
		"a typo and no header":    {strings.Replace(body, "1.5", "l.5", 1), []string{"line 1", `"l.5"`}, Options{}, 0},
		"a typo in the target":    {strings.Replace(tidy, "2000", "2OOO", 1), []string{"line 5", `"2OOO"`}, Options{}, 0},
		"infinity":                {strings.Replace(tidy, "3.5", "inf", 1), []string{"line 6", "finite"}, Options{}, 0},
		"units":                   {"x,y\n1 mm,1\n2 mm,2\n3.5 mm,5\n", []string{"line 2", `"mm"`, "--ignore"}, Options{Categories: []string{"x"}}, 3},
		"a comma either way":      {"x;y\n1,200;1\n3,400;5\n", []string{"line 2", `"1,200"`, "--decimal"}, Options{Format: Format{Decimal: ","}}, 2},
		"a point either way":      {"x;y\n1.200;1\n3.400;5\n", []string{"line 2", "--decimal"}, Options{Format: Format{Decimal: "."}}, 2},
		"both marks":              {"x;y\n1,5;1\n2,5;5\n3.5;2\n", []string{"line 4", "--decimal"}, Options{}, 0},
		"commas for both":         {"x,y\n1,5,2,5\n3,5,4,5\n6,5,1,5\n", []string{"line 1", "2 names", "4 cells", "--skip 1"}, Options{Format: Format{Skip: 1}}, 3},
		"a short row":             {tidy + "1,ash\n" + body, []string{"line 8", "2 cells", "want 4"}, Options{}, 0},
		"a cut last row":          {tidy + "1,ash", []string{"line 8", "2 cells"}, Options{}, 0},
		"a long row":              {tidy + "1,ash,2,3,4\n", []string{"line 8", "5 cells"}, Options{}, 0},
		"text amid the rows":      {tidy + "page two\n" + body, []string{"line 8", "page two"}, Options{}, 0},
		"an open quote":           {"x,y\n1,a\n2,\"b\n3,a\n4,b\n", []string{"line 3", "quote"}, Options{}, 0},
		"another encoding":        {latin, []string{"line 5", "--encoding"}, Options{Format: Format{Encoding: "windows-1252"}}, 6},
		"another separator":       {"x:y\n1:a\n2:b\n3:a\n", []string{"one column", "--separator"}, Options{Format: Format{Separator: ":"}}, 3},
		"only a header":           {header, []string{"no rows"}, Options{}, 0},
		"nothing":                 {"\n\n", []string{"empty"}, Options{}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(fromBytes(c.content), Options{})
			if wantError(t, err, c.want...); c.rows > 0 {
				same(t, "rows", mustRead(t, c.content, c.settled).Rows, c.rows)
			}
		})
	}
}

func TestHeaders(t *testing.T) {
	for content, want := range map[string]bool{
		"0,1,2\n0.5,1.5,7\n2.5,1,3\n":                true, // as pandas names an array's columns
		"town,2019,2020,2021\na,5,6,9\nb,1,8,3\n":    true,
		"1,2,3\n4,6,5\n9,7,7\n":                      false,
		"cap,smell\nflat,none\nbell,foul\nflat,foul": true,
		"flat,none\nbell,foul\nflat,foul\n":          false,
	} {
		same(t, content, mustRead(t, content, Options{}).Named, want)
	}
	same(t, "told no", mustRead(t, "0,1,2\n0.5,1.5,7\n", Options{Format: Format{Header: "no"}}).Rows, 2)
	same(t, "told yes", mustRead(t, "450,500\n0.5,1.5\n", Options{Format: Format{Header: "yes"}}).Target.Name, "500")
}

func TestQuotesInsideCells(t *testing.T) {
	table := mustRead(t, "height,y\n5'11\",1\n6'0\",2.5\n5'11\",3\n", Options{Categories: []string{"height"}})
	same(t, "bare", table.Features[0].Categories, []string{`5'11"`, `6'0"`})
	table = mustRead(t, "say,y\n\"a, \"\"b\"\" , c\",1\n\"two\nlines\",2.5\n", Options{})
	same(t, "quoted", table.Features[0].Categories, []string{`a, "b" , c`, "two lines"})
}

func TestDecimalCommasThatStartLate(t *testing.T) {
	table := mustRead(t, "x;y\n"+strings.Repeat("1;5\n", 2*headLines)+"2,5;7\n", Options{})
	same(t, "the last x", table.X[2*headLines], 2.5)
}

func TestNumbersAreReadExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{0,17}(\.[0-9]{0,17})?([eE]-?[0-9]{1,3})?`).Draw(t, "text")
		want, err := strconv.ParseFloat(text, 64)
		for mark, spelled := range map[byte]string{'.': text, ',': strings.Replace(text, ".", ",", 1)} {
			if got, ok := (style{mark: mark}).parse(spelled); ok != (err == nil) || ok && math.Float64bits(got) != math.Float64bits(want) {
				t.Fatalf("%q is %v, %v; strconv says %v, %v", spelled, got, ok, want, err)
			}
		}
	})
}

func TestAnyTableOfNumbersComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(2, 6).Draw(t, "width")
		rows := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64Range(-1e6, 1e6), width, width), 1, 2).Draw(t, "rows")
		separator := rapid.SampledFrom([]string{",", ";", "\t", "  ", ", "}).Draw(t, "separator")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
		text := strings.Join(strings.Split("abcdef"[:width], ""), separator) + end
		var x, y []float64
		for _, row := range rows {
			var cells []string
			for _, v := range row {
				cells = append(cells, strconv.FormatFloat(v, 'e', -1, 64))
			}
			text, x, y = text+strings.Join(cells, separator)+end, append(x, row[:width-1]...), append(y, row[width-1])
		}
		table, err := Read(fromBytes(text), Options{Task: Regression})
		if err != nil || fmt.Sprint(table.X, table.Y) != fmt.Sprint(x, y) {
			t.Fatalf("%q gives %+v, %v", text, table, err)
		}
	})
}

func TestTheFirstFaultOfALongFileIsNamed(t *testing.T) {
	rows := strings.Repeat(body, 3000)
	_, err := Read(fromBytes(header+rows+"1,ash\n"+rows+"1,\"ash\n"+rows), Options{})
	wantError(t, err, "line 18002 has 2 cells")
	same(t, "rows", mustRead(t, header+rows, Options{}).Rows, 18000)
}
