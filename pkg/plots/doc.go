// Package plots draws experiments and plain numbers, in a notebook or to a file.
//
// A [Chart] is an immutable value. A constructor makes one, setters return
// changed copies, and [Chart.Show] displays it:
//
//	plots.Loss(result).LogY().ByCost().Show()
//	plots.Lines("measured", x, y).Add(plots.Function("x²", 0, 2, square)).Show()
//	plots.Panels(plots.Paths(result), plots.Excess(result)).Replay().Show()
//
// A chart is interactive where scripts run and a picture where they do not.
// [Slider] and [Chart.Replay] need no running kernel, because every frame is
// computed beforehand. A [Sheet] is a table, and a [Report] is text, tables and
// charts in one page.
//
// Every value keeps its first error. Show panics with it; Save and the Write
// methods return it.
package plots
