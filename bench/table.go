//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

// A table is printed as it grows, in Markdown. It may come with a plot.
type table struct {
	header string
	rows   []string
	plot   *plot.Plot
}

// newTable aligns the first columns, which are words, to the left and the others to the right.
func newTable(words int, columns ...string) *table {
	t := &table{header: line(columns) + "|" + strings.Repeat("---|", words) + strings.Repeat("--:|", len(columns)-words) + "\n"}
	fmt.Print(t.header)
	return t
}

func line(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

func (t *table) add(cells ...string) {
	t.rows = append(t.rows, line(cells))
	fmt.Print(line(cells))
}

// publish replaces the table between its markers in the manual, and saves the plot.
func (t *table) publish(docs, name string) error {
	path := filepath.Join(docs, "benchmarks.md")
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	opening, closing := "<!-- "+name+" -->\n", "<!-- end -->"
	before, rest, opened := strings.Cut(string(page), opening)
	_, after, closed := strings.Cut(rest, closing)
	if !opened || !closed {
		return fmt.Errorf("%s has no place for the table %s", path, name)
	}
	if t.plot != nil {
		if err := t.plot.Save(18*vg.Centimeter, 11*vg.Centimeter, filepath.Join(docs, name+".svg")); err != nil {
			return err
		}
	}
	return os.WriteFile(path, []byte(before+opening+t.header+strings.Join(t.rows, "")+closing+after), 0o600)
}

// A curve is a named line of a plot.
type curve struct {
	name   string
	points plotter.XYs
}

func (b *bench) draw(title, x, y string, curves []curve) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Legend.Top, p.Legend.Left = true, true
	for i, c := range curves {
		lines, points, err := plotter.NewLinePoints(c.points)
		if b.fail(err); err == nil {
			lines.Color, points.Color, points.Shape = plotutil.DarkColors[i], plotutil.DarkColors[i], plotutil.Shape(i)
			p.Add(lines, points)
			p.Legend.Add(c.name, lines, points)
		}
	}
	return p
}

// number writes a figure with about three digits, and large ones whole.
func number(value float64) string {
	if value < 100 {
		return fmt.Sprintf("%.3g", value)
	}
	digits := fmt.Sprintf("%.0f", value)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// atMost writes a figure beside its target. A limit of zero is no target.
func (b *bench) atMost(value, limit float64) string {
	return b.against(value, "≤", limit, value <= limit)
}

func (b *bench) atLeast(value, limit float64) string {
	return b.against(value, "≥", limit, value >= limit)
}

func (b *bench) against(value float64, sign string, limit float64, met bool) string {
	switch {
	case limit == 0:
		return number(value)
	case met:
		return fmt.Sprintf("%s (%s %s)", number(value), sign, number(limit))
	}
	b.missed++
	return fmt.Sprintf("**%s (%s %s: missed)**", number(value), sign, number(limit))
}
