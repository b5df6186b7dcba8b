// Package svg draws networks as SVG.
//
// A picture has no scripts, style sheets or ids, so it can stand alone or be set inside any page.
// It is coloured for white paper; a page recolours it by the classes paper, ink, faint, node and wire.
package svg

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/rivo/uniseg"
	"gonum.org/v1/gonum/spatial/r2"
)

const (
	margin     = 16
	fontSize   = 13
	lineHeight = 20
	// A longer label is cut short; its tooltip has all of it.
	longestLabel = 28
)

// The colours are legible on both white and black.
var palette = []string{"#3b82f6", "#f59e0b", "#10b981", "#ec4899", "#8b5cf6", "#06b6d4", "#ef4444", "#84cc16", "#a16207", "#0f766e", "#d946ef", "#f97316"}

const (
	inkStyle   = `class="ink" fill="#1c2330"`
	boldStyle  = inkStyle + ` font-weight="600"`
	faintStyle = `class="faint" fill="#5d6878"`
	nodeStyle  = `class="node" fill="#fff" stroke="#8792a2"`
	grey       = "#8792a2"
)

// A shape is a box given by its centre.
type shape struct {
	at, half r2.Vec
}

func (s shape) grown(by float64) shape { return shape{s.at, r2.Add(s.half, r2.Vec{X: by, Y: by})} }

// edge is where a line from the centre towards a point leaves the shape.
func (s shape) edge(towards r2.Vec) r2.Vec {
	d := r2.Sub(towards, s.at)
	return r2.Add(s.at, r2.Scale(1/max(1, math.Abs(d.X)/s.half.X, math.Abs(d.Y)/s.half.Y), d))
}

// pill is the shape of a labelled node.
func pill(label string) shape {
	return shape{half: r2.Vec{X: max(13, textWidth(label)/2+9), Y: 13}}
}

// A canvas collects elements, and grows to hold them.
type canvas struct {
	body   bytes.Buffer
	bounds r2.Box
}

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(&c.body, format, args...) }

func (c *canvas) include(s shape) {
	low, high := r2.Sub(s.at, s.half), r2.Add(s.at, s.half)
	c.bounds.Min = r2.Vec{X: min(c.bounds.Min.X, low.X), Y: min(c.bounds.Min.Y, low.Y)}
	c.bounds.Max = r2.Vec{X: max(c.bounds.Max.X, high.X), Y: max(c.bounds.Max.Y, high.Y)}
}

// group draws elements that share attributes and a tooltip.
func (c *canvas) group(attributes, tooltip string, draw func()) {
	c.printf("<g %s><title>%s</title>", attributes, escape(tooltip))
	draw()
	c.printf("</g>\n")
}

func (c *canvas) box(s shape, radius float64, attributes string) {
	c.include(s)
	c.printf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="%.1f" %s/>`,
		s.at.X-s.half.X, s.at.Y-s.half.Y, 2*s.half.X, 2*s.half.Y, radius, attributes)
}

// An anchor is how far along a text its position is.
type anchor float64

const start, middle, end anchor = 0, 0.5, 1

var anchorNames = map[anchor]string{start: "start", middle: "middle", end: "end"}

func (c *canvas) text(at r2.Vec, align anchor, attributes, text string) {
	width := textWidth(text)
	c.include(shape{r2.Add(at, r2.Vec{X: width * float64(middle-align)}), r2.Vec{X: width / 2, Y: lineHeight / 2}})
	c.printf(`<text x="%.1f" y="%.1f" text-anchor="%s" %s>%s</text>`, at.X, at.Y+fontSize*0.35, anchorNames[align], attributes, escape(text))
}

// arrowhead draws a tip that points away from a point.
func (c *canvas) arrowhead(from, tip r2.Vec) {
	if from == tip {
		return
	}
	along := r2.Unit(r2.Sub(tip, from))
	base, side := r2.Sub(tip, r2.Scale(8, along)), r2.Scale(3.5, normal(along))
	c.printf(`<path d="M%sL%sL%sz" stroke="none"/>`, xy(tip), xy(r2.Add(base, side)), xy(r2.Sub(base, side)))
}

func (c *canvas) write(w io.Writer, description string) error {
	x, y := math.Floor(c.bounds.Min.X)-margin, math.Floor(c.bounds.Min.Y)-margin
	width, height := math.Ceil(c.bounds.Max.X)+margin-x, math.Ceil(c.bounds.Max.Y)+margin-y
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="%[1]g %[2]g %[3]g %[4]g" width="%[3]g" height="%[4]g"`+
		` role="img" aria-label="%[5]s" font-family="system-ui, sans-serif" font-size="%[6]d" stroke-linecap="round" stroke-linejoin="round">`+"\n"+
		`<rect class="paper" x="%[1]g" y="%[2]g" width="%[3]g" height="%[4]g" fill="#fff"/>`+"\n%[7]s</svg>\n",
		x, y, width, height, escape(description), fontSize, c.body.Bytes())
	return err
}

func xy(p r2.Vec) string { return fmt.Sprintf("%.1f %.1f", p.X, p.Y) }

func normal(v r2.Vec) r2.Vec { return r2.Vec{X: v.Y, Y: -v.X} }

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder never fails.
	return escaped.String()
}

func shorten(label string) string {
	if runes := []rune(label); len(runes) > longestLabel {
		return string(runes[:longestLabel-1]) + "…"
	}
	return label
}

// textWidth is an estimate, since the viewer chooses the font.
func textWidth(text string) float64 { return 0.6 * fontSize * float64(uniseg.StringWidth(text)) }
