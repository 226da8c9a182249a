package optlab

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func nistFile(t *testing.T, name string) string {
	dir := os.Getenv("OPTLAB_NIST")
	if dir == "" {
		t.Skip("OPTLAB_NIST does not name the folder of NIST's reference data")
	}
	return string(Must(os.ReadFile(filepath.Join(dir, name))))
}

// readNIST returns the numbers on each parameter's line, and on each line of data, where y comes first.
func readNIST(t *testing.T, name string) (parameters, data [][]float64) {
	text := nistFile(t, name+".dat")
	numbers := func(line string) (row []float64) {
		for _, field := range strings.Fields(line) {
			row = append(row, Must(strconv.ParseFloat(field, 64)))
		}
		return row
	}
	for _, match := range regexp.MustCompile(`(?m)^ +(?:b\d+ =|B\d+) +([-+.\dE ]+)\r?$`).FindAllStringSubmatch(text, -1) {
		parameters = append(parameters, numbers(match[1]))
	}
	for line := range strings.Lines(text[strings.LastIndex(text, "Data:"):]) {
		if !strings.HasPrefix(line, "Data:") && strings.TrimSpace(line) != "" {
			data = append(data, numbers(line))
		}
	}
	return parameters, data
}

// digitsRight is NIST's log relative error, for the worst parameter.
func digitsRight(got []float64, parameters [][]float64, column int) float64 {
	worst := 15.0
	for j, p := range parameters {
		worst = min(worst, -math.Log10(math.Abs(got[j]/p[column]-1)))
	}
	return worst
}

func nistModels() map[string]func(b []float64, x float64) float64 {
	exp, pow := math.Exp, math.Pow
	bell := func(x, centre, width float64) float64 { return exp(-(x - centre) * (x - centre) / (width * width)) }
	wave := func(x, period, a, b float64) float64 {
		sin, cos := math.Sincos(2 * math.Pi * x / period)
		return a*cos + b*sin
	}
	gauss := func(b []float64, x float64) float64 {
		return b[0]*exp(-b[1]*x) + b[2]*bell(x, b[3], b[4]) + b[5]*bell(x, b[6], b[7])
	}
	lanczos := func(b []float64, x float64) float64 { return b[0]*exp(-b[1]*x) + b[2]*exp(-b[3]*x) + b[4]*exp(-b[5]*x) }
	return map[string]func(b []float64, x float64) float64{
		"Bennett5": func(b []float64, x float64) float64 { return b[0] * pow(b[1]+x, -1/b[2]) },
		"Chwirut2": func(b []float64, x float64) float64 { return exp(-b[0]*x) / (b[1] + b[2]*x) },
		"DanWood":  func(b []float64, x float64) float64 { return b[0] * pow(x, b[1]) },
		"ENSO": func(b []float64, x float64) float64 {
			return b[0] + wave(x, 12, b[1], b[2]) + wave(x, b[3], b[4], b[5]) + wave(x, b[6], b[7], b[8])
		},
		"Eckerle4": func(b []float64, x float64) float64 { return b[0] / b[1] * bell(x, b[2], math.Sqrt2*b[1]) },
		"Gauss1":   gauss, "Gauss3": gauss, "Lanczos1": lanczos, "Lanczos3": lanczos,
		"Kirby2":  func(b []float64, x float64) float64 { return (b[0] + b[1]*x + b[2]*x*x) / (1 + b[3]*x + b[4]*x*x) },
		"MGH09":   func(b []float64, x float64) float64 { return b[0] * (x*x + x*b[1]) / (x*x + x*b[2] + b[3]) },
		"MGH17":   func(b []float64, x float64) float64 { return b[0] + b[1]*exp(-x*b[3]) + b[2]*exp(-x*b[4]) },
		"Misra1a": func(b []float64, x float64) float64 { return b[0] * (1 - exp(-b[1]*x)) },
		"Misra1c": func(b []float64, x float64) float64 { return b[0] * (1 - pow(1+2*b[1]*x, -0.5)) },
		"Misra1d": func(b []float64, x float64) float64 { return b[0] * b[1] * x / (1 + b[1]*x) },
		"Rat42":   func(b []float64, x float64) float64 { return b[0] / (1 + exp(b[1]-b[2]*x)) },
		"Rat43":   func(b []float64, x float64) float64 { return b[0] / pow(1+exp(b[1]-b[2]*x), 1/b[3]) },
		"Nelson":  nil, // it has two predictors
	}
}

func TestLevenbergMarquardtOnNIST(t *testing.T) {
	solved := 0
	for name, model := range nistModels() {
		parameters, data := readNIST(t, name)
		var x, y []float64
		for i, row := range data {
			if x, y = append(x, row[1]), append(y, row[0]); name == "Nelson" { // x numbers the row
				x[i], y[i] = float64(i), math.Log(row[0])
				model = func(b []float64, i float64) float64 {
					return b[0] - b[1]*data[int(i)][1]*math.Exp(-b[2]*data[int(i)][2])
				}
			}
		}
		var digits [2]float64
		var steps [2]int
		for start := range digits {
			var guess []float64
			for _, p := range parameters {
				guess = append(guess, p[start])
			}
			run := only(t, Train(Curve(name, x, y, model).From(guess...), LevenbergMarquardt()))
			digits[start], steps[start] = digitsRight(run.Theta, parameters, 2), run.Steps()
		}
		t.Logf("%-9s %4.1f digits in %d steps", name, digits, steps)
		if min(digits[0], digits[1]) >= 6 {
			solved++
		}
	}
	if t.Logf("%d of 18 have 6 digits from both starts", solved); solved < 17 {
		t.Error("want at least 17")
	}
}

func TestLinearMinimumOnNIST(t *testing.T) {
	var scipy struct {
		Linear map[string]struct{ QR float64 }
	}
	if err := json.Unmarshal([]byte(nistFile(t, "scipy.json")), &scipy); err != nil || len(scipy.Linear) != 7 {
		t.Fatal(err, scipy)
	}
	for name, score := range scipy.Linear {
		parameters, rows := readNIST(t, name)
		var x [][]float64
		var y []float64
		for _, row := range rows {
			x, y = append(x, row[1:]), append(y, row[0])
		}
		data := FromRows(x, y)
		if name != "NoInt1" {
			data = data.Encode(Polynomial((len(parameters) - 1) / len(x[0])))
		}
		digits := digitsRight(Must(AtMinimum(LeastSquares(data))).Theta, parameters, 0)
		if t.Logf("%-9s %4.1f digits; Householder QR has %.1f", name, digits, score.QR); !(digits >= score.QR-0.5) {
			t.Errorf("%s is over half a digit worse", name)
		}
	}
}
