package model

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"elicit/internal/fault"
)

// A FileKind is what a learned file holds.
type FileKind string

// The kinds of learned file.
const (
	NetworkFile FileKind = "network"
	ModelFile   FileKind = "model"
	CPNetFile   FileKind = "CP-net"
)

const (
	stampFormat   = 1
	variablesLine = "variables"
)

// A Stamp is the comment by which a learned file says what it is. Each of its lines stands alone,
// so that joined files keep theirs, and deleting one lifts one check.
type Stamp struct {
	Kind FileKind
	// Status is the session's, when the file was written.
	Status string
	// Problem is set for a file that is right only on a problem of the same shape.
	Problem *Problem
	// XML asks for XML's comments.
	XML bool
}

// Write writes the stamp's lines.
func (s Stamp) Write(w io.Writer) error {
	form := "# Elicit %s, format %d: %s\n"
	if s.XML {
		form = "<!-- Elicit %s, format %d: %s -->\n"
	}
	if _, err := fmt.Fprintf(w, form, s.Kind, stampFormat, s.Status); err != nil || s.Problem == nil {
		return err
	}
	variables, err := json.Marshal(s.Problem.outline())
	if err == nil {
		_, err = fmt.Fprintf(w, form, variablesLine, stampFormat, variables)
	}
	return err
}

type stampLine struct {
	number, format int
	subject, says  string
}

var stampPattern = regexp.MustCompile(`^(?:#|<!--) Elicit (\S+), format (\d+): (.*?)(?: -->)?$`)

func stampLines(content string) iter.Seq[stampLine] {
	return func(yield func(stampLine) bool) {
		number := 0
		for line := range strings.Lines(content) {
			if number++; !strings.Contains(line, " Elicit ") {
				continue
			}
			if m := stampPattern.FindStringSubmatch(strings.TrimSpace(line)); m != nil {
				format, _ := strconv.Atoi(m[2]) // Too many digits give the greatest int.
				if !yield(stampLine{number, format, m[1], m[3]}) {
					return
				}
			}
		}
	}
}

// StampedKind returns what a file says that it holds, or "" if it has no stamp.
func StampedKind(content string) FileKind {
	for line := range stampLines(content) {
		if line.subject != variablesLine {
			return FileKind(line.subject)
		}
	}
	return ""
}

// checkStatus refuses a file from a session that did not reach its end, or from a later release.
func checkStatus(file, content string) error {
	for line := range stampLines(content) {
		switch {
		case line.format > stampFormat:
			return fault.Inputf("the file is in format %d, and this release reads up to %d", line.format, stampFormat).
				At(file, line.number).WithHint("upgrade elicit")
		case line.subject != variablesLine && line.says != "converged" && line.says != "conjectured":
			return fault.Inputf("the %s is unfinished: its session had %s, so it may lack rules", line.subject, line.says).At(file, line.number).
				WithHint("finish the session with `elicit resume`; to use the file as it stands, delete this line")
		}
	}
	return nil
}

// checkStamp refuses a learned file that is unfinished, or that was learned on a problem of another shape.
// A file with no stamp passes.
func (p *Problem) checkStamp(file, content string) error {
	if err := checkStatus(file, content); err != nil {
		return err
	}
	for line := range stampLines(content) {
		if line.subject != variablesLine {
			continue
		}
		var learned []VariableSpec
		if err := json.Unmarshal([]byte(line.says), &learned); err != nil {
			return fault.Inputf("the list of variables is damaged").At(file, line.number).
				WithHint("write the file again with `elicit replay SESSION --out FILE`, or delete this line")
		}
		if difference := p.differsFrom(learned); difference != "" {
			return fault.Inputf("the network was learned on another problem: %s", difference).At(file, line.number).
				WithHint("a model, from `elicit replay SESSION --model FILE`, carries the rules of arrays over to other sizes; to use the file as it stands, delete this line")
		}
	}
	return nil
}

// outline is the variables as far as they give a flat constraint its meaning.
func (p *Problem) outline() []VariableSpec {
	var outline []VariableSpec
	for _, spec := range p.spec.Variables {
		outline = append(outline, VariableSpec{Name: spec.Name, Shape: spec.Shape, Axes: spec.Axes, Domain: spec.Domain})
	}
	return outline
}

// differsFrom says why constraints learned on other variables would be wrong or incomplete here, or returns "".
// Their order, new labels and fewer values do no harm.
func (p *Problem) differsFrom(learned []VariableSpec) string {
	old, err := (&ProblemSpec{Variables: learned}).Compile()
	if err != nil {
		return err.Error()
	}
	for _, array := range p.Arrays {
		if was := old.Array(array.Name); was != nil {
			if difference := array.differsFrom(was); difference != "" {
				return difference
			}
		}
	}
	for _, v := range p.Variables {
		was, ok := old.Lookup(v.Name)
		if !ok {
			return "it had no " + v.Name
		}
		if v.Array != nil && v.Name != p.names[v.Array.First] || v.Domain.key() == old.Variables[was].Domain.key() {
			continue
		}
		for i := range v.Domain.Len() {
			value := v.Domain.Literal(v.Domain.At(i)).String()
			if _, ok := old.Variables[was].Domain.Parse(value); !ok {
				return fmt.Sprintf("%s could not be %s there", v.Name, value)
			}
		}
	}
	if len(old.Variables) != len(p.Variables) {
		return fmt.Sprintf("it had %d variables, and this has %d", len(old.Variables), len(p.Variables))
	}
	return ""
}

func (a *Array) differsFrom(old *Array) string {
	if !slices.Equal(a.Shape, old.Shape) {
		return fmt.Sprintf("%s had the shape %s, and here has %s", a.Name, Numbers(old.Shape...), Numbers(a.Shape...))
	}
	for d, axis := range a.Axes {
		if now, then := axis.Weekdays(), old.Axes[d].Weekdays(); now != nil && then != nil {
			if !slices.Equal(now, then) {
				return fmt.Sprintf("the days of %s fell on other weekdays, from a %s", a.Name, then[0])
			}
			continue
		}
		places := make(map[string]int, len(axis.Labels))
		for i, label := range old.Axes[d].Labels {
			places[label] = i
		}
		for i, label := range axis.Labels {
			if was, ok := places[label]; ok && was != i && !isDigits(label) {
				return fmt.Sprintf("%s was at index %d of %s, and here is at %d", label, was, a.Name, i)
			}
		}
	}
	return ""
}
