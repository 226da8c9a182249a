package web

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/chart"
)

func render(t *testing.T, frames ...[]chart.Plot) (string, error) {
	t.Helper()
	scene, err := chart.Clean(chart.Figure{Frames: frames})
	if err != nil {
		t.Fatal(err)
	}
	return Chart(scene, nil, 680)
}

func lines(series ...chart.Series) []chart.Plot { return []chart.Plot{{Series: series}} }

func noise(rng *rand.Rand, n int) chart.Series {
	var s chart.Series
	for range n {
		s.X, s.Y = append(s.X, rng.Float64()), append(s.Y, rng.Float64())
	}
	return s
}

func TestNaNBecomesAGapInValidJSON(t *testing.T) {
	html, err := render(t, lines(chart.Series{Name: "</script><b>", X: []float64{0, 1, 2}, Y: []float64{1, math.NaN(), 3}}))
	if err != nil {
		t.Fatal(err)
	}
	data := strings.TrimSuffix(html[strings.LastIndex(html, "})({")+3:], ")</script>")
	if !json.Valid([]byte(data)) || !strings.Contains(data, "[1,null,3]") {
		t.Errorf("the data is %s", data)
	}
	if strings.Count(html, "</script>") != 1 || strings.Contains(html, "<b>") {
		t.Error("a name was written as markup")
	}
}

func TestFramesShareWhatDoesNotChange(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	still := noise(rng, 1000)
	var frames [][]chart.Plot
	for range 100 {
		frames = append(frames, lines(still, noise(rng, 2)))
	}
	one, _ := render(t, frames[0])
	all, err := render(t, frames...)
	if each := (len(all) - len(one)) / 99; err != nil || each > 200 {
		t.Errorf("each further frame takes %d bytes (error %v), want under 200", each, err)
	}
}

func TestASliderIsThinnedToFitOrRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	frames := make([][]chart.Plot, 200)
	for i := range frames {
		frames[i] = lines(noise(rng, 1000))
	}
	if html, err := render(t, frames...); err != nil || len(html) > sliderBudget {
		t.Errorf("%d bytes, error %v", len(html), err)
	}
	for i := range frames {
		for range 12 {
			frames[i][0].Series = append(frames[i][0].Series, noise(rng, 60))
		}
	}
	if _, err := render(t, frames...); err == nil || !strings.Contains(err.Error(), "past the limit of 1 MB") {
		t.Errorf("got the error %v", err)
	}
}

func TestAPageCarriesTheInstalledLibrary(t *testing.T) {
	t.Setenv(assets.CacheEnv, t.TempDir())
	const body, library = `<div class="optlab-chart"></div>`, "var echarts = 'installed'"
	if page, err := Page("t", body); err != nil || strings.Contains(page, "<script") {
		t.Errorf("with nothing installed: error %v, page %s", err, page)
	}
	path, _ := assets.ECharts.Path()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(library), 0o644)); err != nil {
		t.Fatal(err)
	}
	if page, err := Page("t", body); err != nil || !strings.Contains(page, library) {
		t.Errorf("error %v, page %s", err, page)
	}
}
