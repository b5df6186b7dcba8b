package svg

import (
	"fmt"
	"io"
	"math"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"
)

// A Point is a reading of a curve. Neither number is negative.
type Point struct{ X, Y float64 }

// Curve plots readings, in ascending order of X, as steps. Both axes count whole numbers.
func Curve(w io.Writer, points []Point, xLabel, yLabel string) error {
	const width, height = 560, 200
	var most Point
	for _, p := range points {
		most = Point{max(most.X, p.X), max(most.Y, p.Y)}
	}
	xStep, yStep := tickStep(most.X), tickStep(most.Y)
	most = Point{max(1, most.X), yStep * max(1, math.Ceil(most.Y/yStep))}
	at := func(x, y float64) r2.Vec { return r2.Vec{X: width * x / most.X, Y: height * (1 - y/most.Y)} }

	var c canvas
	for y := 0.0; y <= most.Y; y += yStep {
		c.printf(`<path d="M%sh%d" stroke="%s" opacity=".3"/>`, xy(at(0, y)), width, grey)
		c.text(r2.Add(at(0, y), r2.Vec{X: -8}), end, faintStyle, fmt.Sprintf("%.0f", y))
	}
	for x := 0.0; x <= most.X; x += xStep {
		c.text(r2.Add(at(x, 0), r2.Vec{Y: 0.8 * lineHeight}), middle, faintStyle, fmt.Sprintf("%.0f", x))
	}
	c.text(r2.Vec{Y: -lineHeight}, start, inkStyle, yLabel)
	c.text(r2.Vec{X: width, Y: height + 1.8*lineHeight}, end, inkStyle, xLabel)

	var steps strings.Builder
	for _, p := range points {
		fmt.Fprintf(&steps, "H%.1fV%.1f", at(p.X, p.Y).X, at(p.X, p.Y).Y)
	}
	c.printf(`<path d="M0 %d%sV%[1]dz" fill="%[3]s" opacity=".12"/>`, height, steps.String(), palette[0])
	c.printf(`<path d="M0 %d%s" fill="none" stroke="%s" stroke-width="2"/>`, height, steps.String(), palette[0])
	return c.write(w, yLabel+" against "+xLabel)
}

// tickStep is the round number that divides a range into at most five parts.
func tickStep(most float64) float64 {
	for power := 1.0; ; power *= 10 {
		for _, step := range []float64{power, 2 * power, 5 * power} {
			if most <= 5*step {
				return step
			}
		}
	}
}
