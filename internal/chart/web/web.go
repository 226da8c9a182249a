// Package web writes a scene as HTML: a picture, and a script that replaces it
// by an interactive ECharts drawing wherever scripts run.
package web

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"strings"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/chart"
)

// What a chart may add to a notebook, in bytes. Lines are thinned until it fits.
const (
	chartBudget  = 100_000
	sliderBudget = 1_000_000
)

var (
	//go:embed series.js
	seriesJS string
	//go:embed panel.js
	panelJS string
	//go:embed chart.js
	chartJS string
	//go:embed page.css
	pageCSS string
)

// NoMath is the class that keeps MathJax from reading text between dollar signs as a formula.
const NoMath = "tex2jax_ignore mathjax_ignore"

// Picture returns a chart's element holding only its picture, a PNG meant to be seen width pixels wide.
func Picture(s chart.Scene, png []byte, width float64) string {
	return fmt.Sprintf(`<div class="optlab-chart %s"><img class="optlab-picture" src="%s" width="%.0f" style="max-width:100%%;height:auto;border-radius:4px" alt="%s"></div>`,
		NoMath, dataURL(png), width, html.EscapeString(s.Describe()))
}

// Chart returns [Picture] followed by the script that brings it to life.
func Chart(s chart.Scene, png []byte, width float64) (string, error) {
	picture, script := Picture(s, png, width), compact(seriesJS+panelJS+chartJS)
	budget, coarsest := chartBudget, 200
	if len(s.Frames) > 1 || s.Replay {
		budget, coarsest = sliderBudget, 60
	}
	// A notebook holds the picture twice, and escapes each quotation mark and line end.
	room := budget - 2*len(picture) - len(script)*11/10
	out := spec{Title: s.Title, Alt: s.Describe(), Knobs: s.Knobs, Replay: s.Replay, Columns: s.Columns, Dark: chart.Dark,
		Ink: chart.Ink, Grey: chart.Grey, Axis: unitAxis, Script: [2]string{assets.ECharts.URL, assets.ECharts.Integrity}}
	for detail := chart.MaxDetail; ; {
		var err error
		if out.Frames, out.Pool, err = encode(s, detail); err != nil {
			return "", err
		}
		data, err := json.Marshal(out) // writes < as \u003c, so no name can end the script
		if err != nil {
			return "", err
		}
		size := len(data) + bytes.Count(data, []byte(`"`))
		switch {
		case size <= room || detail == coarsest && len(s.Frames) == 1:
			return picture + "\n<script>(function (spec) {" + script + "})(" + string(data) + ")</script>", nil
		case detail == coarsest:
			return "", fmt.Errorf("the slider's %d frames take %.1f MB, past the limit of 1 MB: give it fewer values, or draw less in each frame",
				len(s.Frames), float64(budget-room+size)/1e6)
		}
		detail = max(coarsest, int(float64(detail)*min(0.75, float64(room)/float64(size))))
	}
}

// compact drops a script's indentation and comment lines.
func compact(script string) string {
	var b strings.Builder
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "//") {
			b.WriteString(line + "\n")
		}
	}
	return b.String()
}

// Page returns a whole web page around body. If the body has charts and ECharts
// is installed, the page carries it and needs no network.
func Page(title, body string) (string, error) {
	library := ""
	if path, ok := assets.ECharts.Path(); ok && strings.Contains(body, `class="optlab-chart`) {
		source, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		library = "<script>" + string(source) + "</script>\n<script>window.__optlabECharts = Promise.resolve(echarts)</script>\n"
	}
	return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>` + html.EscapeString(title) + "</title>\n<style>\n" + pageCSS + "</style>\n" + library +
		"</head>\n<body>\n<main>\n" + body + "\n</main>\n</body>\n</html>\n", nil
}
