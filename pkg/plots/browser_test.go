package plots

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/browsertest"
	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

func saved(t *testing.T, parts ...Part) string {
	path := filepath.Join(t.TempDir(), "page.html")
	if err := Page("").Add(parts...).Save(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestInABrowser(t *testing.T) {
	if _, ok := assets.ECharts.Path(); !ok {
		browsertest.Missing(t, "ECharts is not installed: run optlab setup")
	}
	page := browsertest.Open(t, saved(t))
	open := func(c Chart) {
		page.Go(saved(t, c))
		page.Find(".optlab-chart[data-live] svg")
	}
	// hover points at the middle of the drawing, and waits for a tooltip with the given text.
	hover := func(text string) {
		t.Helper()
		box := page.Find(".optlab-chart svg").MustShape().Box()
		page.Mouse.MustMoveTo(box.X+box.Width/2+10, box.Y+100).MustMoveTo(box.X+box.Width/2+20, box.Y+100)
		page.Until(fmt.Sprintf(`document.querySelector(".optlab-tip").innerText.replace(/\s+/g, " ").includes(%q)`, text))
	}
	const drawn = `document.querySelector('svg path[stroke="#0072b2"]').getAttribute("d")`

	t.Log("a tooltip shows the point, and names as text")
	open(Lines(hostile, []int{0, 1000, 2000}, []float64{1, 2.5e-7, 3}).LogY().Title(hostile).XLabel("step"))
	hover("step 1,000 ● " + hostile + " 2.5e−7")
	if n := page.JS(`document.querySelectorAll("b b, .optlab-chart img").length`); n != "0" {
		t.Errorf("%s stray elements", n)
	}

	t.Log("the legend hides a series")
	page.Find("button[aria-pressed=true]").MustClick()
	page.Until(`!document.querySelector('svg path[stroke="#0072b2"]')`)
	page.Find("button[aria-pressed=false]").MustClick()

	t.Log("it follows the theme, and fits a phone")
	must(0, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: "dark"}}}.Call(page))
	page.Find(`svg path[stroke="#3d9be0"]`)
	must(0, proto.EmulationSetEmulatedMedia{}.Call(page))
	page.Resize(360, 700)
	page.Until(`document.querySelector("svg").clientWidth < 360 && document.documentElement.scrollWidth <= 360`)
	page.Resize(1200, 900)

	t.Log("the keyboard moves each of two sliders")
	open(Slider2("a", []int{1, 2, 3}, "b", []int{10, 20, 30}, func(a, b int) Chart { return Series("sum", []int{0, a + b, 0}) }))
	hover("sum 22")
	page.Find(`input[aria-label=a]`).MustType(input.ArrowRight)
	hover("sum 23")
	page.Find(`input[aria-label=b]`).MustType(input.ArrowLeft)
	hover("sum 13")

	t.Log("a replay scrubs, plays with its arrows, and pauses")
	open(Replay(optlab.Train(optlab.Valley(10), optlab.Momentum(0.3, 0.9)).Steps(200).MustRun()))
	whole := page.JS(drawn)
	page.Find(`input[aria-label=step]`).MustType(input.Home, input.ArrowRight, input.ArrowRight)
	if part := page.JS(drawn); strings.Count(part, "L") != 2 || strings.Count(whole, "L") < 20 {
		t.Errorf("at step 2 the path is %s, and at the end %s", part, whole)
	}
	page.Find(`svg [fill="` + chart.Push + `"]`)
	page.Find(`button[aria-label=Play]`).MustClick()
	page.Until(`document.querySelector("output").textContent > 5`)
	if label := page.JS(`(b => (b.click(), b.ariaLabel))(document.querySelector("button[aria-label=Pause]"))`); label != "Play" {
		t.Errorf("after a pause the button says %s", label)
	}
	if len(page.Outside())+len(page.Exceptions()) > 0 {
		t.Errorf("requests %q, exceptions %q", page.Outside(), page.Exceptions())
	}

	t.Log("if the library fails to load, the picture stays")
	t.Setenv(assets.CacheEnv, t.TempDir())
	page.MustEvalOnNewDocument(`window.__optlabECharts = Promise.reject(); window.__optlabECharts.catch(() => {})`)
	page.Go(saved(t, Series("a", []int{1, 2})))
	page.Until(`window.__optlabECharts === null && document.querySelector(".optlab-chart:not([data-live]) img.optlab-picture").naturalWidth > 0`)
	if len(page.Exceptions()) > 0 {
		t.Errorf("exceptions %q", page.Exceptions())
	}
}
