//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/internal/browsertest"
)

// BenchmarkStart times `optlab lab`, once it is set up, until a browser that
// is already open shows a notebook with its kernel attached.
func BenchmarkStart(b *testing.B) {
	u := newUser(b)
	needsGopls(b)
	u.write("work/a.ipynb", notebook("%%"))
	u.write("blank.html", "")
	l := lab{browsertest.Open(b, u.path("blank.html")), b}
	start := func() {
		server, address := u.startLab()
		l.Go("http://" + address.Host + "/lab/tree/a.ipynb?" + address.RawQuery)
		l.awaitKernel()
		b.StopTimer()
		l.Go(u.path("blank.html"))
		must(b, server.Process.Signal(os.Interrupt), server.wait())
		b.StartTimer()
	}
	start()
	for b.Loop() {
		start()
	}
}

// BenchmarkChartCell times a chart cell from Shift-Enter to the drawn chart.
// Each cell is new to the compiler.
func BenchmarkChartCell(b *testing.B) {
	u := newUser(b)
	needsGopls(b)
	cells := make([]string, b.N+2)
	for i := range cells {
		cells[i] = "%%\n" + strings.Replace(chartCall, "0.05", fmt.Sprint(0.05+rand.Float64()/1e3), 1)
	}
	u.write("work/a.ipynb", notebook(cells...))
	_, address := u.startLab()
	l := openNotebook(b, address, "a.ipynb")
	for i := range b.N + 1 {
		if i == 1 {
			b.ResetTimer() // the first cell also loads ECharts
		}
		l.Until(fmt.Sprintf(`document.querySelector(%q)`, l.chart(i)+"[data-live]"))
	}
	b.StopTimer()
}
