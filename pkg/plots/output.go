package plots

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/atomicfile"
	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/internal/chart/picture"
	"github.com/optlab-go/optlab/internal/chart/web"
	"github.com/optlab-go/optlab/internal/display"
)

func (c Chart) scene() (chart.Scene, error) {
	f, err := c.figure()
	if err != nil {
		return chart.Scene{}, err
	}
	return chart.Clean(f)
}

// bundle returns the chart in every form that a notebook keeps. A still one has no script.
func (c Chart) bundle(still bool) (display.Bundle, error) {
	scene, err := c.scene()
	if err != nil {
		return nil, err
	}
	png, err := picture.Small(scene)
	if err != nil {
		return nil, err
	}
	html := web.Picture(scene, png, picture.Width(scene))
	if !still {
		if html, err = web.Chart(scene, png, picture.Width(scene)); err != nil {
			return nil, errorf("%w", err)
		}
	}
	return display.Bundle{"text/html": html, "image/png": png, "text/plain": scene.Describe()}, nil
}

// Show displays the chart below the cell. Outside a notebook it writes a web
// page to the temporary folder and prints its path. It panics on an error.
func (c Chart) Show() {
	if !display.InNotebook() {
		showPage(c.WriteHTML)
		return
	}
	display.Send(must(c.bundle(false)))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func showPage(write func(io.Writer) error) {
	var page bytes.Buffer
	must(0, write(&page))
	f := must(os.CreateTemp("", "optlab-*.html"))
	must(page.WriteTo(f))
	must(0, f.Close())
	fmt.Println(f.Name())
}

// WriteHTML writes a web page with the interactive chart. Once `optlab setup`
// has run, the page carries ECharts and needs no network.
func (c Chart) WriteHTML(w io.Writer) error {
	title := c.title
	if len(c.frames) > 0 && len(c.frames[0]) > 0 {
		title = cmp.Or(title, c.frames[0][0].Title)
	}
	return writePage(w, cmp.Or(title, "Chart"), c)
}

func writePage(w io.Writer, title string, part Part) error {
	body, _, err := part.render()
	if err != nil {
		return err
	}
	page, err := web.Page(title, body)
	if err != nil {
		return errorf("%w", err)
	}
	_, err = io.WriteString(w, page)
	return err
}

func (c Chart) render() (html, text string, err error) {
	b, err := c.bundle(false)
	if err != nil {
		return "", "", err
	}
	return b["text/html"].(string), b["text/plain"].(string) + "\n", nil
}

// WriteSVG writes the chart as a vector picture. A slider is drawn at its start, and a replay at its end.
func (c Chart) WriteSVG(w io.Writer) error { return c.writePicture(w, picture.SVG) }

// WritePNG is [Chart.WriteSVG] in pixels.
func (c Chart) WritePNG(w io.Writer) error { return c.writePicture(w, picture.PNG) }

// WritePDF is [Chart.WriteSVG] for print.
func (c Chart) WritePDF(w io.Writer) error { return c.writePicture(w, picture.PDF) }

func (c Chart) writePicture(w io.Writer, format picture.Format) error {
	scene, err := c.scene()
	if err != nil {
		return err
	}
	return picture.Write(w, scene, format)
}

// WriteCSV writes the chart's numbers in full, a row for each point, with the
// columns plot, series, x, y, low, high and value, after one for each slider.
func (c Chart) WriteCSV(w io.Writer) error {
	f, err := c.figure()
	if err != nil {
		return err
	}
	return f.WriteCSV(w)
}

// Save writes the chart to a file ending in .html, .svg, .png, .pdf or .csv. If
// that fails, an earlier file of the same name is left as it was.
func (c Chart) Save(path string) error {
	return save(path, formats{".html": c.WriteHTML, ".svg": c.WriteSVG, ".png": c.WritePNG, ".pdf": c.WritePDF, ".csv": c.WriteCSV})
}

// formats gives the writer for each file extension.
type formats map[string]func(io.Writer) error

func save(path string, known formats) error {
	write := known[strings.ToLower(filepath.Ext(path))]
	if write == nil {
		return errorf("Save: cannot tell the format of %q: end its name in one of %s", path, strings.Join(slices.Sorted(maps.Keys(known)), " "))
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if err := atomicfile.Write(path, content.Bytes()); err != nil {
		return errorf("Save %s: %w", path, err)
	}
	return nil
}
