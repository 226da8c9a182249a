package plots

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/internal/display"
	"github.com/optlab-go/optlab/pkg/optlab"
)

const hostile = `</script><b>"&$x$`

func written(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func race() *optlab.Result {
	return optlab.Train(optlab.Rosenbrock(), optlab.SGD(1e-3), optlab.Nesterov(5e-4, 0.9), optlab.Adam(0.05), optlab.LBFGS(10)).Steps(500).MustRun()
}

func noisy() *optlab.Result {
	return optlab.Train(optlab.LeastSquares(optlab.Regression(100, 10, 0.5)), optlab.SGD(0.003), optlab.SGD(0.05), optlab.Adam(0.01), optlab.Momentum(0.001, 0.9)).
		Batches(optlab.Sampled(1)).Steps(2000).Seeds(20).MustRun()
}

func TestEveryFormatRepeatsExactly(t *testing.T) {
	dir := t.TempDir()
	for ext, start := range map[string]string{"html": "<!doctype", "svg": "<?xml", "PNG": "\x89PNG", "pdf": "%PDF", "csv": "plot,"} {
		var files [2][]byte
		for i := range files {
			path := filepath.Join(dir, "chart."+ext)
			if err := Panels(Paths(race()), Images(1, [][]float64{{1}}), Images(2, [][]float64{{1, 0}})).Save(path); err != nil {
				t.Fatal(err)
			}
			files[i] = must(os.ReadFile(path))
		}
		if !bytes.HasPrefix(files[0], []byte(start)) || !bytes.Equal(files[0], files[1]) {
			t.Errorf("%s: starts with %q, and repeats: %v", ext, files[0][:9], bytes.Equal(files[0], files[1]))
		}
	}
}

func TestAFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.svg")
	must(0, os.WriteFile(path, []byte("old"), 0o644))
	if err := Loss(nil).Save(path); err == nil || string(must(os.ReadFile(path))) != "old" {
		t.Errorf("the error is %v, and the file holds %s", err, must(os.ReadFile(path)))
	}
	if err := Series("", []int{1}).Save(path + ".gif"); err == nil || !strings.Contains(err.Error(), ".csv .html .pdf .png .svg") {
		t.Errorf("the error is %v", err)
	}
}

func TestAwkwardNumbersDrawInEveryFormat(t *testing.T) {
	inf := math.Inf(1)
	for _, y := range [][]float64{{}, {1}, {1, 1}, {0, 0}, {1e20, 1e20}, {-1e308, 1e308}, {5e-324, 1e-310}, {math.NaN(), inf}, {-inf, 0, 1, 2}} {
		x := indices(len(y))
		c := Panels(Series("a", y).Shade(-inf, 0, "").Mark(inf, 0, "m"), Scatter("a", y, y), Bars("a", x, y), Histogram("a", y).Add(Histogram("b", y)),
			HeatMap("a", append(y, 1), []int{0}, [][]float64{append(y, 1)}), Contours(0, 1, 0, 1, func(u, _ float64) float64 { return append(y, 0)[int(min(u, 1)*float64(len(y)))] }))
		for _, c := range []Chart{c, c.LogLog().LogColor()} {
			_, _, err := c.render()
			svg := written(t, c.WriteSVG)
			if err != nil || strings.Contains(svg, "NaN,") || strings.Contains(svg, ",NaN") || strings.Contains(svg, `"NaN"`) || strings.Contains(svg, "Inf,") {
				t.Errorf("%v: the error is %v, or the SVG has a point that is not finite", y, err)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	c := Bars(hostile, []string{"=1+1"}, []int{-2}).Title(hostile + "\x00")
	var texts []string
	for d := xml.NewDecoder(strings.NewReader(written(t, c.WriteSVG))); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if text, ok := must(token, err).(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	if !strings.Contains(strings.Join(texts, "|"), "|"+hostile+"|") {
		t.Errorf("the SVG's texts are %q", texts)
	}
	if csv := written(t, c.Title("@a").WriteCSV); !strings.HasSuffix(csv, `'@a,"</script><b>""&$x$",'=1+1,-2,,,`+"\n") {
		t.Errorf("the CSV is %s", csv)
	}
	table := Table("=h", "n").Row(hostile, -1.23456789).Row("-1+1", 7)
	if csv, want := written(t, table.WriteCSV), "'=h,n\n\"</script><b>\"\"&$x$\",-1.23456789\n'-1+1,7\n"; csv != want {
		t.Errorf("the CSV is %q, want %q", csv, want)
	}
	page := written(t, Page(hostile).Heading(hostile).Text(hostile).Code(hostile).Add(table.Title(hostile).Note(hostile)).WriteHTML)
	if _, body, _ := strings.Cut(page, "<body>"); strings.Contains(page, "<b>") || strings.Contains(body, "$x$") {
		t.Errorf("the page is %s", page)
	}
}

func TestWhatAChartAddsToANotebook(t *testing.T) {
	slider := Slider2("ε", optlab.LinSpace(0.1, 2, 20), "α", optlab.LinSpace(0, 0.95, 20), func(rate, alpha float64) Chart {
		res := optlab.Train(optlab.Valley(100), optlab.Momentum(rate, alpha)).Steps(200).MustRun()
		return Panels(Paths(res), Excess(res))
	})
	for name, c := range map[string]Chart{"paths": Paths(race()), "seeds": Excess(noisy()), "spiky": spiky(100_000), "slider": slider} {
		b, limit := must(c.bundle(false)), 100_000
		if name == "slider" {
			limit = 1_000_000
		}
		var saved bytes.Buffer
		encoder := json.NewEncoder(&saved)
		encoder.SetEscapeHTML(false)
		must(0, encoder.Encode(b))
		t.Log(name, saved.Len(), len(b["image/png"].([]byte)))
		if saved.Len() > limit {
			t.Errorf("%s takes %d bytes, want at most %d", name, saved.Len(), limit)
		}
	}
}

func TestShowOutsideANotebookWritesAPage(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	stdout := os.Stdout
	os.Stdout = must(os.Create(filepath.Join(dir, "out")))
	defer func() { os.Stdout = stdout }()
	Series("a", []int{1, 2}).Show()
	path := strings.TrimSpace(string(must(os.ReadFile(os.Stdout.Name()))))
	if page := must(os.ReadFile(path)); !bytes.Contains(page, []byte(`<img class="optlab-picture" src="data:image/png`)) {
		t.Errorf("%s has no picture", path)
	}
}

func TestLiveEndsWithAnInteractiveChart(t *testing.T) {
	var sent []string
	watch := Live().(live).sending(func(b display.Bundle) { sent = append(sent, b["text/html"].(string)) })
	res := race()
	watch(optlab.Progress{Result: &optlab.Result{}})
	watch(optlab.Progress{Result: res})
	watch(optlab.Progress{Result: res, Done: true})
	if len(sent) != 2 || strings.Contains(sent[0], "<script") || !strings.Contains(sent[1], "<script") {
		t.Errorf("%d frames were sent, want a picture and then a chart with its script", len(sent))
	}
}

func spiky(n int) Chart {
	rng, y := rand.New(rand.NewPCG(1, 1)), make([]float64, n)
	for i := range y {
		y[i] = rng.Float64()
	}
	return Series("noise", y)
}

// BenchmarkShow measures all that Show does before it sends a chart.
func BenchmarkShow(b *testing.B) {
	for _, c := range []struct {
		name string
		Chart
	}{{"loss", Loss(race()).LogY()}, {"seeds", Excess(noisy())}, {"paths", Paths(race())}, {"million", spiky(1_000_000)}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(c.bundle(false))
			}
		})
	}
}
