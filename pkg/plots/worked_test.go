package plots

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// calculate does a line's arithmetic as a student would, from the printed numbers alone.
func calculate(t *testing.T, text string) float64 {
	text = strings.NewReplacer("−", "-", "·", "*", ",", "", "10⁻⁸", "1e-8").Replace(text)
	const operand = `(\(-[\d.]+\)|[\d.]+)`
	for _, rule := range [][2]string{{operand + `²`, "pow($1, 2)"}, {`√` + operand, "pow($1, 0.5)"}, {operand + `\^` + operand, "pow($1, $2)"}} {
		text = regexp.MustCompile(rule[0]).ReplaceAllString(text, rule[1])
	}
	tree, err := parser.ParseExpr(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	var eval func(ast.Expr) float64
	eval = func(e ast.Expr) float64 {
		switch e := e.(type) {
		case *ast.ParenExpr:
			return eval(e.X)
		case *ast.UnaryExpr:
			return -eval(e.X)
		case *ast.CallExpr:
			return math.Pow(eval(e.Args[0]), eval(e.Args[1]))
		case *ast.BinaryExpr:
			a, b := eval(e.X), eval(e.Y)
			return map[token.Token]float64{token.ADD: a + b, token.SUB: a - b, token.MUL: a * b, token.QUO: a / b}[e.Op]
		}
		return must(strconv.ParseFloat(e.(*ast.BasicLit).Value, 64))
	}
	return eval(tree)
}

func TestEveryWorkedLineAddsUp(t *testing.T) {
	problem := optlab.Sum("s", 2, func(grad, y []float64, i int) float64 {
		grad[0], grad[1] = y[0]-float64(i), 3*y[1]
		return (grad[0]*grad[0] + grad[1]*y[1]) / 2
	}).From(4, -2)
	rules := []optlab.Optimizer{optlab.SGD(0.1).Decay(optlab.Harmonic()), optlab.IAG(0.1), optlab.SAG(0.1), optlab.Momentum(0.1, 0.9), optlab.Nesterov(0.1, 0.9),
		optlab.AdaGrad(0.1).InitialR(2), optlab.RMSProp(0.1, 0.9), optlab.RMSPropMomentum(0.1, 0.9, 0.5), optlab.RMSPropNesterov(0.1, 0.9, 0.5),
		optlab.Adam(0.1), optlab.AdamW(0.1, 0.2), optlab.DeltaBarDelta(0.5, 1.1, 0.5)}
	if len(rules) != len(formulas) {
		t.Fatalf("%d rules are tested, of %d", len(rules), len(formulas))
	}
	for _, run := range optlab.Train(problem, rules...).Batches(optlab.Sampled(1)).Steps(4).MustRun().Runs {
		for k := range 4 {
			table := WorkedStep(run, k)
			if table.err != nil {
				t.Fatal(table.err)
			}
			for j := range 2 {
				var result float64
				for _, row := range table.rows {
					if sum, answer, ok := strings.Cut(row[j+1].shown, " = "); ok {
						if result = calculate(t, answer); math.Abs(calculate(t, sum)-result) > 2e-4*max(1, math.Abs(result)) {
							t.Errorf("%s, step %d: %s is wrong", run.Name, k, row[j+1].shown)
						}
					}
				}
				if want := run.Path[k+1][j]; !(math.Abs(result-want) < 1e-4*math.Abs(want)) {
					t.Errorf("%s, step %d: ends at %v, and the run at %v", run.Name, k, result, want)
				}
			}
		}
	}
}

func TestAChangedRuleIsNotWorked(t *testing.T) {
	run := optlab.Train(bowl, optlab.SGD(0.1).Clip(0.1)).Steps(2).MustRun().Runs[0]
	if got := WorkedStep(run, 0).String(); !strings.Contains(got, "is not known") {
		t.Errorf("got %s", got)
	}
}
