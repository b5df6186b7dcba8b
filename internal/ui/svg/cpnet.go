package svg

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/lists"
	"elicit/model"
)

const (
	// A net of more attributes is drawn without its tables.
	mostCards = 12
	mostRows  = 8
	padding   = 10
)

// CPNet draws a net with parents above their children. In a small net, each attribute shows its table.
func CPNet(w io.Writer, net *model.CPNet) error {
	cards := make([]card, len(net.Tables))
	order, cycle := net.Sorted()
	if cycle != nil {
		order = lists.Span(0, len(cards)-1)
	}
	var l layers
	for i, attribute := range order {
		k := &cards[attribute]
		if k.title = net.Attributes[attribute].Name; len(cards) <= mostCards {
			k.rows = tableRows(net, attribute)
		}
		for _, earlier := range order[:i] {
			if slices.Contains(net.Tables[attribute].Parents, earlier) || slices.Contains(net.Tables[earlier].Parents, attribute) {
				k.layer = max(k.layer, cards[earlier].layer+1)
			}
		}
		k.shape = k.size()
		l.add(&k.stop, len(cards))
	}
	var routes [][]*stop
	var tooltips []string
	for attribute, table := range net.Tables {
		for _, parent := range table.Parents {
			routes = append(routes, l.route(&cards[parent].stop, &cards[attribute].stop))
			tooltips = append(tooltips, cards[attribute].title+" depends on "+cards[parent].title)
		}
	}
	settle(l)
	var c canvas
	for i, route := range routes {
		c.group(`class="wire" `+fmt.Sprintf(lineStyle, grey), tooltips[i], func() { drawRoute(&c, route) })
	}
	for _, k := range cards {
		k.draw(&c)
	}
	if net.Strengths != nil {
		drawStrengths(&c, net)
	}
	return c.write(w, fmt.Sprintf("A preference network. Attributes: %d. Arcs: %d.", len(cards), len(routes)))
}

func drawRoute(c *canvas, route []*stop) {
	down := float64(cmp.Compare(route[1].layer, route[0].layer))
	// An arc meets a node on the side nearer to its next stop, so that arrowheads keep apart.
	port := func(s, towards *stop, side float64) r2.Vec {
		reach := max(0, s.half.X-padding)
		return r2.Add(s.at, r2.Vec{X: min(reach, max(-reach, (towards.at.X-s.at.X)/4+(1-down)*6)), Y: side * s.half.Y})
	}
	var path strings.Builder
	var tip r2.Vec
	for i, next := range route[1:] {
		from := port(route[i], next, down)
		tip = port(next, route[i], -down)
		if i == 0 {
			fmt.Fprintf(&path, "M%s", xy(from))
		}
		bend := (from.Y + tip.Y - 6*down) / 2
		fmt.Fprintf(&path, "V%.1fC%.1f %.1f %.1f %.1f %.1f %.1f", from.Y, from.X, bend, tip.X, bend, tip.X, tip.Y-6*down)
		c.include(next.shape)
	}
	c.printf(`<path d="%s" fill="none"/>`, path.String())
	c.arrowhead(r2.Sub(tip, r2.Vec{Y: down}), tip)
}

// A card is an attribute's name, above rows of conditions and rankings.
type card struct {
	stop
	title string
	rows  []row
}

type row struct{ condition, ranking string }

func tableRows(net *model.CPNet, attribute int) []row {
	table := net.Tables[attribute]
	var rows []row
	if len(table.Parents) > 0 {
		parents := joined(table.Parents, ", ", func(_, parent int) string { return net.Attributes[parent].Name })
		rows = append(rows, row{condition: "given " + parents})
	}
	contexts, _ := net.Attributes.Contexts(table.Parents)
	for context := range min(contexts, mostRows) {
		values := net.Attributes.ContextValues(table.Parents, context)
		condition := joined(values, ", ", func(i, value int) string { return net.Attributes[table.Parents[i]].Values[value] })
		var chains []string
		for _, chain := range table.Preference(context).Chains() {
			chains = append(chains, joined(chain, " > ", func(_, value int) string { return net.Attributes[attribute].Values[value] }))
		}
		rows = append(rows, row{condition, cmp.Or(shorten(strings.Join(chains, "; ")), "unknown")})
	}
	if contexts > mostRows {
		rows = append(rows, row{condition: fmt.Sprintf("and %d more", contexts-mostRows)})
	}
	return rows
}

func joined(items []int, separator string, name func(i, item int) string) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(i, item)
	}
	return shorten(strings.Join(names, separator))
}

// indent is where the rankings begin.
func (k card) indent() float64 {
	indent := 0.0
	for _, r := range k.rows {
		if r.ranking != "" && r.condition != "" {
			indent = max(indent, textWidth(r.condition)+padding)
		}
	}
	return indent
}

func (k card) size() shape {
	if len(k.rows) == 0 {
		return pill(shorten(k.title))
	}
	width := 1.1 * textWidth(shorten(k.title))
	for _, r := range k.rows {
		width = max(width, textWidth(r.condition), k.indent()+textWidth(r.ranking))
	}
	return shape{half: r2.Vec{X: width/2 + padding, Y: float64(1+len(k.rows))*lineHeight/2 + padding/2}}
}

func (k card) draw(c *canvas) {
	s := k.shape
	c.group("", k.title, func() {
		c.box(s, padding, nodeStyle)
		if len(k.rows) == 0 {
			c.text(s.at, middle, inkStyle, shorten(k.title))
			return
		}
		at := r2.Add(r2.Sub(s.at, s.half), r2.Vec{X: padding, Y: (padding + lineHeight) / 2})
		c.text(at, start, boldStyle, shorten(k.title))
		for _, r := range k.rows {
			at.Y += lineHeight
			c.text(at, start, faintStyle, r.condition)
			if r.ranking != "" {
				c.text(r2.Add(at, r2.Vec{X: k.indent()}), start, inkStyle, r.ranking)
			}
		}
	})
}
