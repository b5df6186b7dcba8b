package svg

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/lists"
	"elicit/model"
)

// drawStrengths adds, below the rest, a bar for what each value adds to the utility. The attribute that matters most comes first.
func drawStrengths(c *canvas, net *model.CPNet) {
	const longest, mostBars, mostAttributes = 260, 12, 20
	effects, importance := net.Effects(), net.Importance()
	order, labels, highest := net.ByImportance(), 0.0, 1e-9
	for attribute, a := range net.Attributes {
		highest = max(highest, slices.Max(effects[attribute]))
		for _, value := range a.Values {
			labels = max(labels, textWidth(shorten(value)))
		}
	}
	at := r2.Vec{X: c.bounds.Min.X, Y: c.bounds.Max.Y + 2*lineHeight}
	c.text(at, start, faintStyle, "What each value adds, over its attribute's worst")
	for i, attribute := range order[:min(len(order), mostAttributes)] {
		a, values := net.Attributes[attribute], lists.Span(0, len(effects[attribute])-1)
		if numbers, _ := a.Numbers(); len(numbers) > 2 {
			slices.SortFunc(values, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
		} else {
			slices.SortStableFunc(values, func(a, b int) int { return cmp.Compare(effects[attribute][b], effects[attribute][a]) })
		}
		at.Y += 1.5 * lineHeight
		c.text(at, start, boldStyle, fmt.Sprintf("%s, %.0f%%", shorten(a.Name), 100*importance[attribute]))
		for _, value := range values[:min(len(values), mostBars)] {
			at.Y += lineHeight
			left, half := at.X+labels+2*padding, max(1, longest*effects[attribute][value]/highest/2)
			c.text(r2.Vec{X: left - padding, Y: at.Y}, end, inkStyle, shorten(a.Values[value]))
			c.box(shape{r2.Vec{X: left + half, Y: at.Y}, r2.Vec{X: half, Y: 6}}, 2, `fill="`+palette[i%len(palette)]+`"`)
			c.text(r2.Vec{X: left + 2*half + padding/2, Y: at.Y}, start, faintStyle, fmt.Sprintf("%.2f", effects[attribute][value]))
		}
	}
}
