package plots_test

import (
	"fmt"
	"log"
	"os"

	"github.com/optlab-go/optlab/pkg/optlab"
	"github.com/optlab-go/optlab/pkg/plots"
)

func ExampleLoss() {
	res := optlab.Train(optlab.Quadratic(1).From(2).Named("bowl"), optlab.SGD(0.5).Named("halving")).Steps(2).MustRun()
	if err := plots.Loss(res).LogY().WriteCSV(os.Stdout); err != nil { // or Show, or Save
		log.Fatal(err)
	}
	// Output:
	// plot,series,x,y,low,high,value
	// Loss on bowl,halving,0,2,,,
	// Loss on bowl,halving,1,0.5,,,
	// Loss on bowl,halving,2,0.125,,,
}

func ExampleSlider() {
	chart := plots.Slider("slope", []int{1, 3}, func(slope int) plots.Chart {
		return plots.Lines("line", []int{0, 2}, []int{0, 2 * slope})
	})
	if err := chart.WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// slope,plot,series,x,y,low,high,value
	// 1,,line,0,0,,,
	// 1,,line,2,2,,,
	// 3,,line,0,0,,,
	// 3,,line,2,6,,,
}

func ExampleTable() {
	plots.Table("rule", "steps", "excess").Row("plain", 46052, 9.87654e-9).Row("momentum", 813, 0.25).Show()
	// Output:
	// rule      steps   excess
	// plain     46,052  9.877×10⁻⁹
	// momentum  813     0.25
}

func ExampleResults() {
	bowl := optlab.Quadratic(1).From(2)
	plots.Results(optlab.Train(bowl, optlab.SGD(1001).Named("wild"), optlab.SGD(0.1).Named("slow"), optlab.SGD(0.5).Named("fast")).Steps(2).MustRun()).Show()
	// Output:
	// optimizer  final loss  steps  cost  status
	// fast       0.125       2      2     finished
	// slow       1.312       2      2     finished
	// wild       2×10¹²      2      2     diverged
	// Cost counts term evaluations.
}

func ExampleWorkedStep() {
	run := optlab.Train(optlab.Quadratic(1).From(1), optlab.Nesterov(0.1, 0.9)).Steps(2).MustRun().Runs[0]
	plots.WorkedStep(run, 1).Show()
	// Output:
	// Step 1 of Nesterov 0.1
	// formula                     for θ₁
	// θ before the step           0.9
	// look ahead to θ + αv        0.9 + 0.9 · (−0.1) = 0.81
	// g = the gradient at θ + αv  0.81
	// v ← αv − εg                 0.9 · (−0.1) − 0.1 · 0.81 = −0.171
	// θ ← θ + v                   0.9 + (−0.171) = 0.729
	// Numbers are rounded to five digits. Each result is the one that the run computed.
}

func ExamplePage() {
	chart := plots.Series("loss", []int{8, 4, 2}).Title("Halving").Labels("step", "loss")
	fmt.Print(plots.Page("A report").Text("The loss halves.").Add(chart)) // or Show, or Save
	// Output:
	// A report
	//
	// The loss halves.
	//
	// Halving: loss against step. loss goes from 8 to 2.
}
