package main

import (
	"go/parser"
	"regexp"
	"strings"

	"elicit/internal/table/sheets"
	"elicit/internal/text"
	"elicit/model"
)

// A fileKind is a kind of file that Elicit writes. An output replaces only a file of its own kind.
type fileKind struct {
	name string
	// holds judges a file that is not empty.
	holds func(file string, data []byte) bool
}

var (
	networkFile = textKind("a constraint network from Elicit", func(content string) bool {
		kind := model.StampedKind(content)
		return kind == model.NetworkFile || kind == "" && onlyConstraints(content)
	})
	modelFile = textKind("a model from Elicit", func(content string) bool { return model.StampedKind(content) == model.ModelFile })
	cpNetFile = textKind("a CP-net", func(content string) bool {
		return model.StampedKind(content) == model.CPNetFile || unstampedCPNet.MatchString(content)
	})
	// resultFile stands for a session's result until its subject is known.
	resultFile = fileKind{"a network from Elicit", func(file string, data []byte) bool {
		return networkFile.holds(file, data) || cpNetFile.holds(file, data)
	}}
	pictureFile = textKind("a picture from Elicit", regexp.MustCompile(`\A<svg .*\n<rect class="paper" `).MatchString)
	reportFile  = textKind("an audit report", regexp.MustCompile(`\A<!doctype html>\n(.*\n){0,9}<title>Audit of .* · Elicit</title>`).MatchString)
	markedFile  = fileKind{"a workbook as --mark left it", func(_ string, data []byte) bool { return sheets.Marked(data) }}
	// problemFile is never replaced, since a draft is there to be edited.
	problemFile = fileKind{"empty, and may have been edited", func(string, []byte) bool { return false }}
)

func sheetFile(p *model.Problem) fileKind {
	return fileKind{"a sheet as solve left it", func(file string, data []byte) bool { return sheets.Written(file, data, p) }}
}

var unstampedCPNet = regexp.MustCompile(`\A(\s*<PREFERENCE-SPECIFICATION>|\S.*\n  (if .*: )?(.* over .*  \(.*\)|unknown.*)\n)`)

func textKind(name string, holds func(content string) bool) fileKind {
	return fileKind{name, func(file string, data []byte) bool {
		content, err := text.Decode(file, data)
		return err == nil && holds(content)
	}}
}

// onlyConstraints recognises a network with no stamp. One with comments is somebody's own work.
func onlyConstraints(content string) bool {
	for line := range strings.Lines(content) {
		if _, err := parser.ParseExpr(line); err != nil || !strings.ContainsAny(line, "=<>") {
			return false
		}
	}
	return true
}
