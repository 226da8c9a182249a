package check

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"
)

func TestCardKeepsTextAsTextAndDrawsAnyNumbers(t *testing.T) {
	for _, mine := range [][]float64{{1, 5, 3}, {math.NaN(), math.Inf(1), -1e308}, {2, 2, 2}} {
		o := Try("<b id=x>", func() Outcome {
			return Numbers("<script>", mine, []float64{2, 2, 3}, 0).Hint("<i id=y>", mine...)
		})
		card := o.html()
		for _, unwanted := range []string{"<script", "<b id", "<i id", "<svg", "<style"} {
			if strings.Contains(card, unwanted) {
				t.Errorf("the card holds %s: %s", unwanted, card)
			}
		}
		var picture struct {
			Lines []struct {
				Points string `xml:"points,attr"`
			} `xml:"polyline"`
		}
		if err := xml.Unmarshal([]byte(o.numbers.svg()), &picture); err != nil || len(picture.Lines) != 2 {
			t.Fatalf("%v in %s", err, o.numbers.svg())
		}
		if points := picture.Lines[0].Points + picture.Lines[1].Points; strings.ContainsAny(points, "NI") {
			t.Errorf("points: %s", points)
		}
	}
}
